resource "aws_security_group" "web" {
  name = "web"

  dynamic "ingress" {
    for_each = { 443 = "10.0.0.0/16", 5432 = "10.0.0.0/16", 8080 = "10.0.0.0/16" }
    content {
      description = ingress.key == "8080" ? "Health checks" : null
      protocol    = "tcp"
      from_port   = ingress.key
      to_port     = ingress.key
      cidr_blocks = [ingress.value]
    }
  }
}

resource "aws_security_group" "database" {
  name        = "database"
  description = "Database"
}

resource "aws_security_group" "admin" {
  name    = "admin"
  ingress = []
}

resource "aws_launch_template" "web" {
  name          = "web"
  instance_type = "t3.small"

  metadata_options {
    http_endpoint = "enabled"
    http_tokens   = "optional"
  }
}

resource "aws_iam_policy" "orders" {
  name = "orders"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect   = "Allow"
      Action   = ["s3:GetObject"]
      Resource = "arn:aws:s3:::receipts/*"
    }]
  })
}

resource "aws_cloudwatch_log_group" "orders" {
  name              = "/shop/orders"
  retention_in_days = 7
  tags              = { Team = "shop" }
}

resource "aws_ssm_parameter" "legacy_endpoint" {
  name  = "/shop/legacy-endpoint"
  type  = "String"
  value = "old.example.com"
}

output "admin_group_id" {
  value = aws_security_group.admin.id
}
