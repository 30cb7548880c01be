# What each function needs beyond advancing Workspaces. The sweep does the work of variableset, project and claim,
# so schedule has their roles too.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-variableset
rules:
  - apiGroups: [magosproject.io]
    resources: [variablesets/status]
    verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: magos-variableset
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: magos-variableset}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-variableset}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-schedule}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-serve}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-project
rules:
  - apiGroups: [magosproject.io]
    resources: [projects, workspaces]
    verbs: [get, list, patch]
  - apiGroups: [magosproject.io]
    resources: [rollouts]
    verbs: [get, list]
  - apiGroups: [magosproject.io]
    resources: [projects/status, rollouts/status]
    verbs: [update]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
  # Telling the removal of the product from the deletion of one Project.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [projects.magosproject.io]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: magos-project
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: magos-project}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-project}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-schedule}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-serve}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-claim
rules:
  - apiGroups: [magosproject.io]
    resources: [claimsources, workspacesets]
    verbs: [get, list, patch]
  - apiGroups: [magosproject.io]
    resources: [claimsources/status, workspacesets/status]
    verbs: [update]
  - apiGroups: [magosproject.io]
    resources: [workspaces]
    verbs: [list, create, update, patch, delete]
  # Git credentials are found by label.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list]
  # SSH host keys are pinned in ConfigMaps.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: magos-claim
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: magos-claim}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-claim}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-schedule}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-serve}
---
# The records say which state a root had, and whether its Workspace was suspended.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: magos-see-records
  namespace: magos-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: magos-see-records
  namespace: magos-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: magos-see-records}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-claim}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-pullrequest
rules:
  - apiGroups: [magosproject.io]
    resources: [pullrequests, previews]
    verbs: [get, list, create, update, delete]
  - apiGroups: [magosproject.io]
    resources: [pullrequests/status, previews/status]
    verbs: [update]
  - apiGroups: [magosproject.io]
    resources: [localplans, localplanparts]
    verbs: [get, list, delete]
  - apiGroups: [magosproject.io]
    resources: [claimsources, workspacesets]
    verbs: [list]
  # The record of which Workspaces follow a pull request.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [magos-following]
    verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: magos-pullrequest
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: magos-pullrequest}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-pullrequest}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-serve}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-webhook
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [magos-webhook]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: magos-webhook
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: magos-webhook}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-webhook}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-serve}
---
# To hand a push on only where it concerns them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-gitpush
rules:
  - apiGroups: [magosproject.io]
    resources: [claimsources, workspacesets, pullrequests]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: magos-gitpush
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: magos-gitpush}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-gitpush}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-serve}
---
# To wake each LocalPlan, and to remove the parts that none owns.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-schedule
rules:
  - apiGroups: [magosproject.io]
    resources: [localplans]
    verbs: [list]
  - apiGroups: [magosproject.io]
    resources: [localplanparts]
    verbs: [list, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: magos-schedule
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: magos-schedule}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-schedule}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-serve}
