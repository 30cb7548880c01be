apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
  - services.yaml
  - broker.yaml
  - routes.yaml
  - network-policies.yaml
configMapGenerator:
  - name: magos-settings
    namespace: magos-system
    behavior: merge
    literals:
      - K_SINK=http://broker-ingress.knative-eventing.svc.cluster.local/magos-system/magos
labels:
  - pairs:
      app.kubernetes.io/part-of: magos
patches:
  # The account of `magos serve` has every function's rights, and nothing here runs under it.
  - patch: |
      {$patch: delete, apiVersion: v1, kind: ServiceAccount, metadata: {name: magos-serve, namespace: magos-system}}
