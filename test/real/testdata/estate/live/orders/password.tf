variable "password" {
  type      = string
  ephemeral = true
}

resource "aws_ssm_parameter" "password" {
  name             = "/shop/orders/password"
  type             = "SecureString"
  value_wo         = var.password
  value_wo_version = 1
}
