# Code generated from config/rbac by `make generate`. DO NOT EDIT.
---
# accounts.yaml
# One account for each function. magos-events watches for the event sources.
# magos-serve has the rights of them all, and is used only by `magos serve`.
apiVersion: v1
kind: Namespace
metadata:
  name: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-workspace
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-project
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-variableset
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-approval
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-gitpush
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-claim
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-notify
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-pullrequest
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-schedule
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-webhook
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-events
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-serve
  namespace: magos-system
---
# For the Jobs that make tool packages.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-packages
  namespace: magos-system

---
# advance.yaml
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

---
# console.yaml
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

---
# events.yaml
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

---
# functions.yaml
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

---
# notify.yaml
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

---
# runner.yaml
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

---
# users.yaml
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

# End of the copy.
