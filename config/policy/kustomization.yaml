# For clusters without Kyverno. Where Kyverno is installed, use its CRD and leave this out.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - validatingpolicies.yaml
