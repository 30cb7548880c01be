# Acts only in the namespaces labelled magosproject.io/enabled=true. It fits either install.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: magos-settings
    namespace: magos-system
    behavior: merge
    literals:
      - MAGOS_NAMESPACE_SELECTOR=magosproject.io/enabled=true
patches:
  - target:
      kind: ApiServerSource
    patch: |
      - op: replace
        path: /spec/namespaceSelector
        value:
          matchLabels:
            magosproject.io/enabled: "true"
