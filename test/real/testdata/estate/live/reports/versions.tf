terraform {
  backend "s3" {
    bucket                      = "BUCKET"
    key                         = "reports/terraform.tfstate"
    skip_credentials_validation = true
    skip_requesting_account_id  = true
  }
}
