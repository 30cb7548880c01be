# The console's own account keeps its sessions. All else is done with the token of whoever has signed in.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-console
  namespace: magos-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: magos-console-sessions
  namespace: magos-system
rules:
  - apiGroups: [magosproject.io]
    resources: [consolesessions]
    verbs: [get, list, create, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: magos-console-sessions
  namespace: magos-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: magos-console-sessions}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-console}
