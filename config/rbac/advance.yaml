# The rights of every function that advances a Workspace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-advance
rules:
  - apiGroups: [magosproject.io]
    resources: [workspaces]
    verbs: [get, list, patch]
  - apiGroups: [magosproject.io]
    resources: [workspaces/status, workspaces/finalizers, runs/status, runs/finalizers, operations/status]
    verbs: [update]
  - apiGroups: [magosproject.io]
    resources: [projects, rollouts, variablesets, providerconfigs]
    verbs: [get, list]
  - apiGroups: [magosproject.io]
    resources: [runs]
    verbs: [get, list, create, patch, delete]
  - apiGroups: [magosproject.io]
    resources: [operations, freezes]
    verbs: [get, list, delete]
  # To see what else waits for a runner slot, or for the next ping.
  - apiGroups: [magosproject.io]
    resources: [previews, pullrequests]
    verbs: [list]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, create, delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [events]
    verbs: [list, create]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
  # Telling the removal of the product from the deletion of one Workspace.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [workspaces.magosproject.io]
    verbs: [get]
  # Finding git credentials, noticing rotation, and removing artifacts.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, delete]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, delete]
  - apiGroups: [policies.kyverno.io]
    resources: [validatingpolicies]
    verbs: [list]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    resourceNames: [magos-approval, magos-authors, magos-signatures]
    verbs: [get]
  # Giving each run an account of its own.
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [get, list, create, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [get, list, create, update, delete]
  # Without these, the API server lists every binding to compare rights, which adds 130 ms to each run. They give
  # nothing new: whoever may create Jobs and token Secrets can already act as any ServiceAccount.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles]
    verbs: [escalate, bind]
  # Tokens, links to a bucket, copies of states, and pinned host keys.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create, update]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: magos-advance
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: magos-advance}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-workspace}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-variableset}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-gitpush}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-approval}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-pullrequest}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-schedule}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-serve}
---
# The runner slots, and the records of who owns which state.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: magos-slots
  namespace: magos-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: magos-slots
  namespace: magos-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: magos-slots}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-workspace}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-variableset}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-gitpush}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-approval}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-pullrequest}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-schedule}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-serve}
---
# The catalog of tool packages.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: magos-packages
  namespace: magos-system
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [magos-tool-packages]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: magos-packages
  namespace: magos-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: magos-packages}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-packages}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-workspace}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-variableset}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-gitpush}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-approval}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-pullrequest}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-schedule}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-serve}
