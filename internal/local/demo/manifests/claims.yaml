apiVersion: magosproject.io/v1alpha1
kind: ClaimSource
metadata: {name: claims, namespace: demo}
spec:
  repoURL: "{{ .RepoURL }}"
  targetRevision: main
  path: claims
  projectRef: {name: demo}
  terraform: {engine: opentofu, version: "{{ .TofuVersion }}"}
