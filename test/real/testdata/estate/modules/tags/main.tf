variable "component" {
  type = string
}

output "all" {
  value = { Team = "shop", Environment = "production", Component = var.component }
}
