# Reads an output of the bucket's variant.
kind: TFWorkspaceClaim
name: data-processor
providers:
  terraform:
    source: Inline
    name: data-processor
    values:
      source_region: us-west-1
      source_bucket: ${{ tfworkspace:s3-bucket-dr-us:outputs.bucket_arn }}
