apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - approval.yaml
  - authors.yaml
  - members.yaml
  - runs.yaml
  - signatures.yaml
