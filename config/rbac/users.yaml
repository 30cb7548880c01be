# Roles for people, added to Kubernetes' own view, edit and admin. Nobody is given a way to write a Run, a
# History, a Preview, a PullRequest or a status.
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
    resources: [runs, histories, pullrequests, previews]
    verbs: [get, list, watch]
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
    verbs: [approve]
