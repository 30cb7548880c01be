locals {
  settings = yamldecode(file("${path.module}/settings.yaml"))
}

resource "terraform_data" "dashboard" {
  for_each = local.settings.dashboards
  input    = { body = file(each.value), retention = local.settings.retention_days }
}

output "dashboards" {
  value = toset(keys(local.settings.dashboards))
}
