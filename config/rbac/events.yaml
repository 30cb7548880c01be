# Knative checks that a source may get, list and watch each of its kinds.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: magos-events
rules:
  - apiGroups: [magosproject.io]
    resources: [workspaces, projects, rollouts, variablesets, providerconfigs, claimsources, workspacesets, notifiers]
    verbs: [get, list, watch]
  - apiGroups: [magosproject.io]
    resources: [operations, freezes, localplans, localplanparts]
    verbs: [get, list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [pods, secrets, configmaps, namespaces]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: magos-events
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: magos-events}
subjects:
  - {kind: ServiceAccount, namespace: magos-system, name: magos-events}
  - {kind: ServiceAccount, namespace: magos-system, name: magos-serve}
