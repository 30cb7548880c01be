apiVersion: magosproject.io/v1alpha1
kind: VariableSet
metadata: {name: app, namespace: demo}
spec:
  variables:
    - name: password
      valueFrom:
        secretKeyRef: {name: app-password, key: password}
---
apiVersion: magosproject.io/v1alpha1
kind: Workspace
metadata: {name: app, namespace: demo}
spec:
  projectRef: {name: demo}
  source: {repoURL: "{{ .RepoURL }}", targetRevision: main, path: app}
  terraform: {engine: opentofu, version: "{{ .TofuVersion }}"}
  variableSetRef:
    - name: app
