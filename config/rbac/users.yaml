# Roles for people, added to Kubernetes' own view, edit and admin. Nobody is given a way to write a Run, a
# History, an Inventory, a Preview, a PullRequest or a status.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [magosproject.io]
    resources: [workspaces, projects, rollouts, variablesets, providerconfigs, claimsources, workspacesets, notifiers]
    verbs: [get, list, watch]
  - apiGroups: [magosproject.io]
    resources: [runs, histories, inventories, pullrequests, previews, operations, freezes, localplans]
    verbs: [get, list, watch]
  # Plans and logs are kept in ConfigMaps, and RBAC cannot tell them from others.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [magosproject.io]
    resources: [workspaces, projects, rollouts, variablesets, providerconfigs, claimsources, workspacesets, notifiers]
    verbs: [create, update, patch, delete, deletecollection]
---
# To keep approval from editors, remove the aggregate-to-edit label and bind this role to the approvers.
# With verdicts-only and without update, the admission policy magos-approval lets a patch change nothing else.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-approve
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [magosproject.io]
    resources: [workspaces]
    verbs: [approve, patch, verdicts-only]
---
# It is part of no other role, since it also passes a Freeze of the whole install.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-override-freeze
rules:
  - apiGroups: [magosproject.io]
    resources: [workspaces]
    verbs: [override-freeze, patch, verdicts-only]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-operate
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [magosproject.io]
    resources: [operations]
    verbs: [create, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-freeze
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [magosproject.io]
    resources: [freezes]
    verbs: [create, update, patch, delete]
---
# For magos plan --local. It is part of no other role, since it runs any code with a preview's credentials and state.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-plan-local
rules:
  - apiGroups: [magosproject.io]
    resources: [localplans]
    verbs: [create, get, delete]
  - apiGroups: [magosproject.io]
    resources: [localplanparts]
    verbs: [create]
  # To follow the plan, and to read its log.
  - apiGroups: [magosproject.io]
    resources: [workspaces, previews, runs]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get]
---
# A Freeze of the whole install concerns every runner, whose accounts are made in any namespace. Bind this to your
# people's groups too. system:authenticated would be too many: on GKE it is every Google account.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: magos-see-freezes
  namespace: magos-system
rules:
  - apiGroups: [magosproject.io]
    resources: [freezes]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: magos-see-freezes
  namespace: magos-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: magos-see-freezes}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:serviceaccounts"}
