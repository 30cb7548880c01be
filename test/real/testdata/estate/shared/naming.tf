variable "environment" {
  type = string
}

locals {
  prefix = "shop-${var.environment}"
}
