locals {
  settings = yamldecode(file(find_in_parent_folders("settings.yaml")))
}

remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config = {
    bucket                      = "BUCKET"
    key                         = "units/${path_relative_to_include()}/terraform.tfstate"
    region                      = "us-east-1"
    skip_credentials_validation = true
    skip_requesting_account_id  = true
  }
}

terraform {
  before_hook "shared" {
    commands = ["init", "plan"]
    execute  = ["sh", "-c", "cp ${get_repo_root()}/shared/*.tf ."]
  }
}

inputs = {
  environment = local.settings.environment
}
