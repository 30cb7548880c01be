terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }

  backend "s3" {
    bucket                      = "BUCKET"
    key                         = "network/terraform.tfstate"
    skip_credentials_validation = true
    skip_requesting_account_id  = true
  }
}

module "tags" {
  source    = "../../modules/tags"
  component = "network"
}

provider "aws" {
  default_tags {
    tags = module.tags.all
  }
}
