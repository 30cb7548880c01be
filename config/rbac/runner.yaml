# Format 1 bound this to magos-job, and the plans that it left waiting need it. A sweep then removes those bindings.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-runner
rules:
  - apiGroups: [magosproject.io]
    resources: [workspaces, runs]
    verbs: [get]
  - apiGroups: [magosproject.io]
    resources: [runs/status]
    verbs: [update]
  # Logs, readable plans and pinned host keys.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create]
  # Saved plans and outputs, and the default backend's state and lock.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, create, update, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, delete]
---
# Bind this to a Workspace's own account if its module uses the kubernetes backend itself. The default backend needs nothing.
# It opens every Secret of the namespace, because the engines list Secrets to find their state.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-state-backend
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, create, update, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, delete]
