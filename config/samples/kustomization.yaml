apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - workspace.yaml
  - variableset.yaml
  - approval.yaml
