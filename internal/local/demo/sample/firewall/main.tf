variable "port" {
  type = number
}

resource "terraform_data" "rule" {
  triggers_replace = var.port
}

output "port" {
  value = var.port
}
