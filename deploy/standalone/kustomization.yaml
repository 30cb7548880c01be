apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
  - serve.yaml
  - console.yaml
labels:
  - pairs:
      app.kubernetes.io/part-of: magos
