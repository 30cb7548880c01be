variable "names" {
  type = set(string)
}

resource "terraform_data" "queue" {
  for_each = var.names
  input    = "${local.prefix}-${each.key}"
}

output "queues" {
  value = { for name, queue in terraform_data.queue : name => queue.input }
}
