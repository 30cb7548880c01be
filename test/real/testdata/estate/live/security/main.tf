data "terraform_remote_state" "network" {
  backend = "s3"
  config = {
    bucket                      = "BUCKET"
    key                         = "network/terraform.tfstate"
    skip_credentials_validation = true
    skip_requesting_account_id  = true
  }
}

locals {
  network = data.terraform_remote_state.network.outputs
}

resource "aws_security_group" "web" {
  name   = "web"
  vpc_id = local.network.vpc_id

  dynamic "ingress" {
    for_each = [80, 443]
    content {
      protocol    = "tcp"
      from_port   = ingress.value
      to_port     = ingress.value
      cidr_blocks = values(local.network.subnets)
    }
  }
}

resource "aws_security_group" "database" {
  name   = "database"
  vpc_id = local.network.vpc_id
}

resource "aws_vpc_security_group_ingress_rule" "database_from_web" {
  security_group_id            = aws_security_group.database.id
  referenced_security_group_id = aws_security_group.web.id
  ip_protocol                  = "tcp"
  from_port                    = 5432
  to_port                      = 5432
}

output "web_group_id" {
  value = aws_security_group.web.id
}
