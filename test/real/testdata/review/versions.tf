terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }

  backend "s3" {
    bucket                      = "BUCKET"
    key                         = "shop/terraform.tfstate"
    skip_credentials_validation = true
    skip_requesting_account_id  = true
  }
}

provider "aws" {}
