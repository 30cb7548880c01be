variable "cidr" {
  type = string
}

variable "zones" {
  type = list(string)
}

module "network" {
  source = "../../modules/network"
  cidr   = var.cidr
  zones  = var.zones
}

output "vpc_id" {
  value = module.network.vpc_id
}

output "subnets" {
  value = module.network.subnets
}

output "zones" {
  value = toset(var.zones)
}
