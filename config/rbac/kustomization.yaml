apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - accounts.yaml
  - advance.yaml
  - console.yaml
  - events.yaml
  - functions.yaml
  - notify.yaml
  - runner.yaml
  - users.yaml
