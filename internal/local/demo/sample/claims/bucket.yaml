kind: TFWorkspaceClaim
name: bucket
providers:
  terraform:
    name: bucket
    source: Inline
    policy: full-control
    module: |
      variable "region" {
        type = string
      }

      resource "terraform_data" "bucket" {
        input = "assets-${var.region}"
      }

      output "name" {
        value = terraform_data.bucket.output
      }
    values:
      region: eu-west-1
    variants:
      - name: dr
        overrides:
          values:
            region: us-west-1
