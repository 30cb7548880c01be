module "tags" {
  source    = "../../modules/tags"
  component = "reports"
}

module "package" {
  source     = "../../modules/package"
  source_dir = "${path.module}/../../src/reports"
}

resource "terraform_data" "release" {
  input = { code = module.package.hash, tags = module.tags.all }
}

output "code_hash" {
  value = module.package.hash
}
