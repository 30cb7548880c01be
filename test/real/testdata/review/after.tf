resource "aws_security_group" "web" {
  name = "web"

  dynamic "ingress" {
    for_each = { 22 = "10.0.9.0/24", 443 = "0.0.0.0/0", 5432 = "10.0.0.0/16", 8080 = "10.0.0.0/16" }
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
  description = "Orders database"
}

resource "aws_security_group" "admin" {
  name    = "admin"
  ingress = []
}

resource "aws_launch_template" "web" {
  name          = "web"
  instance_type = "t3.medium"

  metadata_options {
    http_endpoint = "enabled"
    http_tokens   = "required"
  }
}

resource "aws_iam_policy" "orders" {
  name = "orders"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect   = "Allow"
      Action   = ["s3:GetObject", "s3:PutObject"]
      Resource = "arn:aws:s3:::receipts/*"
    }]
  })
}

resource "aws_cloudwatch_log_group" "orders" {
  name              = "/shop/orders"
  retention_in_days = 30
  tags              = { Team = "orders" }
}

resource "aws_ssm_parameter" "current_endpoint" {
  name  = "/shop/current-endpoint"
  type  = "String"
  value = "api.example.com"
}

output "admin_group_id" {
  value = aws_security_group.admin.id
}

data "aws_region" "current" {}

locals {
  zones    = { a = 0, b = 1, c = 2 }
  services = toset(["cart", "payments", "search", "shipping"])
}

resource "aws_vpc" "shop" {
  cidr_block = "10.1.0.0/16"
  tags       = { Name = "shop" }
}

resource "aws_subnet" "private" {
  for_each          = local.zones
  vpc_id            = aws_vpc.shop.id
  availability_zone = "${data.aws_region.current.name}${each.key}"
  cidr_block        = cidrsubnet(aws_vpc.shop.cidr_block, 8, each.value)
}

resource "aws_route_table" "private" {
  for_each = local.zones
  vpc_id   = aws_vpc.shop.id
}

resource "aws_route_table_association" "private" {
  for_each       = local.zones
  subnet_id      = aws_subnet.private[each.key].id
  route_table_id = aws_route_table.private[each.key].id
}

resource "aws_iam_role" "service" {
  for_each = local.services
  name     = each.key
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ecs-tasks.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy_attachment" "service" {
  for_each   = local.services
  role       = aws_iam_role.service[each.key].name
  policy_arn = aws_iam_policy.orders.arn
}

resource "aws_cloudwatch_log_group" "service" {
  for_each          = local.services
  name              = "/shop/${each.key}"
  retention_in_days = 30
}

resource "aws_sqs_queue" "service" {
  for_each = local.services
  name     = each.key
}

resource "aws_security_group" "service" {
  for_each = local.services
  name     = each.key
  vpc_id   = aws_vpc.shop.id

  ingress {
    protocol    = "tcp"
    from_port   = 8080
    to_port     = 8080
    cidr_blocks = [aws_vpc.shop.cidr_block]
  }
}

resource "aws_s3_bucket" "receipts" {
  bucket = "receipts"
}

resource "aws_s3_bucket_versioning" "receipts" {
  bucket = aws_s3_bucket.receipts.id

  versioning_configuration {
    status = "Enabled"
  }
}

check "retention" {
  assert {
    condition     = aws_cloudwatch_log_group.orders.retention_in_days >= 90
    error_message = "Logs of orders must be kept for 90 days."
  }
}

output "vpc_id" {
  value = aws_vpc.shop.id
}
