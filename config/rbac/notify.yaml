# Emptying an outbox. The functions that advance a Workspace do it too, before they let a deleted one go.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-outbox
rules:
  - apiGroups: [magosproject.io]
    resources: [histories]
    verbs: [get, create, update]
  - apiGroups: [magosproject.io]
    resources: [notifiers]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: magos-outbox
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: magos-outbox}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-notify}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-workspace}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-variableset}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-gitpush}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-approval}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-pullrequest}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-schedule}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-serve}
---
# The receivers' queues.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: magos-queues
  namespace: magos-system
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: magos-queues
  namespace: magos-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: magos-queues}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-notify}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-workspace}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-variableset}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-gitpush}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-approval}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-pullrequest}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-schedule}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-serve}
---
# Draining outboxes and sending. A Notifier's address is in a Secret.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-notify
rules:
  - apiGroups: [magosproject.io]
    resources: [workspaces]
    verbs: [get]
  - apiGroups: [magosproject.io]
    resources: [workspaces/status, notifiers/status]
    verbs: [update]
  - apiGroups: [""]
    resources: [secrets, namespaces]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: magos-notify
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: magos-notify}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-notify}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-serve}
---
# Finding the records of Freezes that have gone.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-freeze-records
rules:
  - apiGroups: [magosproject.io]
    resources: [histories]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: magos-freeze-records
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: magos-freeze-records}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-workspace}
---
# Removing the records whose time is up.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-history-expiry
rules:
  - apiGroups: [magosproject.io]
    resources: [histories]
    verbs: [list, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: magos-history-expiry
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: magos-history-expiry}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-schedule}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-serve}
