variable "queues" {
  type = map(string)
}

resource "terraform_data" "worker" {
  for_each = var.queues
  input    = { name = "${local.prefix}-${each.key}-worker", queue = each.value }
}
