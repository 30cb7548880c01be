# A bucket, and a copy of it in another region for disaster recovery.
kind: TFWorkspaceClaim
name: s3-bucket
version: "1.0"
lifecycle: staging
owner: group:foo
system: system:foo
providers:
  terraform:
    name: s3-bucket
    source: Inline
    policy: full-control
    context:
      backend: {name: tfstate-foo-staging}
      providers: [{name: aws-foo-eu}]
    values:
      region: eu-west-1
      environment: staging
      bucket_name: foo-staging-data
    variants:
      - name: dr-us
        overrides:
          context:
            providers: [{name: aws-foo-us}]
          values:
            region: us-west-1
            environment: staging-dr
            bucket_name: foo-staging-data-dr
