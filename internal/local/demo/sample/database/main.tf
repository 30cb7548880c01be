variable "size" {
  type = string
}

resource "terraform_data" "database" {
  input = var.size
}

output "size" {
  value = terraform_data.database.output
}

output "port" {
  value = 5432
}
