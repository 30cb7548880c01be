apiVersion: v1
kind: Secret
metadata:
  name: forge
  namespace: demo
  labels: {magosproject.io/secret-type: forge}
stringData:
  url: "{{ .ForgeURL }}"
  type: github
  token: "{{ .ForgeToken }}"
---
apiVersion: magosproject.io/v1alpha1
kind: Workspace
metadata: {name: firewall, namespace: demo}
spec:
  projectRef: {name: demo}
  source: {repoURL: "{{ .RepoURL }}", targetRevision: main, path: firewall}
  terraform: {engine: opentofu, version: "{{ .TofuVersion }}"}
  values:
    port: {{ `"${{ tfworkspace:database:outputs.port }}"` }}
