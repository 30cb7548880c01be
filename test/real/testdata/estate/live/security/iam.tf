data "aws_iam_policy_document" "assume" {
  statement {
    actions = ["sts:AssumeRole"]
    principals {
      type        = "Service"
      identifiers = ["lambda.amazonaws.com"]
    }
  }
}

resource "aws_iam_role" "orders" {
  name               = "orders"
  assume_role_policy = data.aws_iam_policy_document.assume.json
}

resource "aws_iam_policy" "this" {
  for_each = fileset("${path.module}/../../policies", "*.json")
  name     = trimsuffix(each.key, ".json")
  policy   = templatefile("${path.module}/../../policies/${each.key}", { prefix = "shop" })
}

resource "aws_iam_role_policy_attachment" "orders" {
  for_each   = aws_iam_policy.this
  role       = aws_iam_role.orders.name
  policy_arn = each.value.arn
}

output "orders_role_arn" {
  value = aws_iam_role.orders.arn
}
