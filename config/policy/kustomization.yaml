# For clusters without Kyverno. Where Kyverno is installed, leave this out, and use Kyverno 1.17 or later.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - validatingpolicies.yaml
