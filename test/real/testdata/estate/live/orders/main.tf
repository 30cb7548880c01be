data "terraform_remote_state" "security" {
  backend = "s3"
  config = {
    bucket                      = "BUCKET"
    key                         = "security/terraform.tfstate"
    skip_credentials_validation = true
    skip_requesting_account_id  = true
  }
}

module "package" {
  source     = "../../modules/package"
  source_dir = "${path.module}/../../src/orders"
}

resource "aws_lambda_function" "orders" {
  function_name    = "orders"
  role             = data.terraform_remote_state.security.outputs.orders_role_arn
  runtime          = "python3.12"
  handler          = "handler.handle"
  filename         = module.package.file
  source_code_hash = module.package.hash

  environment {
    variables = { PASSWORD_PARAMETER = aws_ssm_parameter.password.name }
  }
}

output "code_hash" {
  value = aws_lambda_function.orders.code_sha256
}
