apiVersion: magosproject.io/v1alpha1
kind: Workspace
metadata: {name: database, namespace: demo}
spec:
  projectRef: {name: demo}
  source: {repoURL: "{{ .RepoURL }}", targetRevision: main, path: database}
  terraform: {engine: opentofu, version: "{{ .TofuVersion }}"}
  autoApply: false
  values:
    size: "{{ .Size }}"
