# What both installs share.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../config/crd
  - ../../config/rbac
  - ../../config/admission
configurations:
  - references.yaml
configMapGenerator:
  - name: magos-settings
    namespace: magos-system
    literals:
      - MAGOS_MAX_RUNNERS=20
      - MAGOS_RUNNER_IMAGE=dev.local/magos/runner:dev
      - MAGOS_TOOL_DIR=/opt/magos/tools
patches:
  - patch: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: magos-system
        labels:
          pod-security.kubernetes.io/enforce: restricted
          pod-security.kubernetes.io/warn: restricted
