# Code generated from config/admission by `make generate`. DO NOT EDIT.
---
# approval.yaml
# Makes approving a plan and overriding a freeze RBAC verbs of their own, lets the functions believe who did either,
# and keeps those who have only these verbs from any other edit.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: magos-approval
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [magosproject.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [workspaces]
  variables:
    - name: approved
      expression: object.metadata.?annotations[?'magosproject.io/approved'].orValue('')
    - name: approvedBy
      expression: object.metadata.?annotations[?'magosproject.io/approved-by'].orValue('')
    - name: changed
      expression: >-
        oldObject == null ||
        variables.approved != oldObject.metadata.?annotations[?'magosproject.io/approved'].orValue('') ||
        variables.approvedBy != oldObject.metadata.?annotations[?'magosproject.io/approved-by'].orValue('')
    # A name left from another run vouches for nothing, so it does not stand in the way of a plain approval.
    - name: namesApprover
      expression: variables.approvedBy.startsWith(variables.approved + '/')
    - name: annotations
      expression: object.metadata.?annotations.orValue({})
    - name: oldAnnotations
      expression: "oldObject == null ? {} : oldObject.metadata.?annotations.orValue({})"
    - name: changedKeys
      expression: >-
        variables.annotations.filter(key, variables.annotations[?key] != variables.oldAnnotations[?key]) +
        variables.oldAnnotations.filter(key, !(key in variables.annotations))
    - name: overrideKeys
      expression: "['magosproject.io/override-freeze', 'magosproject.io/override-freeze-by']"
    - name: verdictKeys
      expression: "['approved', 'approved-by', 'rejected', 'rejected-by'].map(key, 'magosproject.io/' + key)"
    - name: override
      expression: variables.annotations[?'magosproject.io/override-freeze'].orValue('')
    - name: rights
      expression: authorizer.group('magosproject.io').resource('workspaces').namespace(request.namespace).name(object.metadata.name)
    - name: mayApprove
      expression: variables.rights.check('approve').allowed()
    - name: mayOverride
      expression: variables.rights.check('override-freeze').allowed()
    # The functions are left out only to spare their many writes the look-up.
    - name: verdictsOnly
      expression: >-
        oldObject != null &&
        !request.userInfo.username.matches('^system:serviceaccount:magos-system:magos-(workspace|project|variableset|approval|gitpush|claim|pullrequest|schedule|serve)$') &&
        variables.rights.check('verdicts-only').allowed() && !variables.rights.check('update').allowed()
  validations:
    - expression: >-
        !variables.verdictsOnly || (object.spec == oldObject.spec &&
          object.metadata.?labels == oldObject.metadata.?labels &&
          object.metadata.?finalizers == oldObject.metadata.?finalizers &&
          object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences &&
          object.metadata.?generateName == oldObject.metadata.?generateName &&
          variables.changedKeys.all(key, (key in variables.verdictKeys && variables.mayApprove) ||
            (key in variables.overrideKeys && variables.mayOverride)))
      reason: Forbidden
      message: your role allows only a verdict on a plan; any other edit needs the verb "update" on this Workspace
    - expression: >-
        variables.override == '' || !variables.changedKeys.exists(key, key in variables.overrideKeys) ||
        (variables.mayOverride && variables.annotations[?'magosproject.io/override-freeze-by'].orValue('') ==
          variables.override + '/' + request.userInfo.username)
      reason: Forbidden
      messageExpression: >-
        'letting a run through a freeze needs the ClusterRole magos-override-freeze, and magosproject.io/override-freeze-by=' +
        variables.override + '/' + request.userInfo.username
    - expression: >-
        !variables.changed || variables.approved == '' || variables.mayApprove
      reason: Forbidden
      message: approving a plan needs the verb "approve" on this Workspace; ask for the ClusterRole magos-approve
    - expression: >-
        !variables.changed || variables.approved == '' || !variables.namesApprover ||
        variables.approvedBy == variables.approved + '/' + request.userInfo.username
      reason: Forbidden
      messageExpression: >-
        'magosproject.io/approved-by may name only yourself: set it to ' + variables.approved + '/' + request.userInfo.username + ' or leave it out'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: magos-approval
spec:
  policyName: magos-approval
  validationActions: [Deny]

---
# authors.yaml
# Lets the functions believe who asked for an Operation or made a Freeze.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: magos-authors
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [magosproject.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [operations, freezes]
  variables:
    - name: field
      expression: "request.resource.resource == 'freezes' ? 'by' : 'requestedBy'"
  validations:
    - expression: >-
        (oldObject != null && object.spec == oldObject.spec) ||
        (variables.field in object.spec && object.spec[variables.field] == request.userInfo.username)
      reason: Forbidden
      messageExpression: "'spec.' + variables.field + ' must name yourself: set it to ' + request.userInfo.username"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: magos-authors
spec:
  policyName: magos-authors
  validationActions: [Deny]

---
# runs.yaml
# RBAC cannot limit create to a name, nor say what an object may hold. This does both for the runs' accounts,
# and a runner stops if it does not see it refuse a write.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: magos-runs
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [secrets, configmaps]
      - apiGroups: [coordination.k8s.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [leases]
      - apiGroups: [magosproject.io]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: [runs/status]
  matchConditions:
    - name: a-runs-account
      expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:magos-run-')
  variables:
    - name: ownPrefix
      expression: request.userInfo.username.split(':')[3].substring(size('magos-run-')) + '-'
    # A preview reads the state, and must not be able to create one.
    - name: isPreview
      expression: request.userInfo.username.matches('-p[0-9a-f]{12}$')
    - name: kind
      expression: request.resource.resource
    - name: name
      expression: string(object.metadata.name)
    - name: isState
      expression: variables.name.matches('^(lock-)?tfstate-default-')
    # Labels and annotations steer other programs, some of which would copy another Secret into this one.
    # If a mutating webhook of yours adds a key to every object, add it here.
    - name: allowedKeys
      expression: >-
        ['app.kubernetes.io/managed-by', 'magosproject.io/workspace', 'magosproject.io/run-id',
         'magosproject.io/artifact', 'magosproject.io/sensitive-outputs', 'magosproject.io/output-shapes',
         'magosproject.io/state-versions', 'magosproject.io/state-empty', 'tfstate', 'encoding',
         'app.terraform.io/lock-info'] +
        (variables.isState ? ['tfstateSecretSuffix', 'tfstateWorkspace'] : [])
    - name: labels
      expression: object.metadata.?labels.orValue({})
    - name: annotations
      expression: object.metadata.?annotations.orValue({})
    - name: otherKeys
      expression: >-
        variables.labels.filter(key, !(key in variables.allowedKeys) &&
          (oldObject == null || oldObject.metadata.?labels[?key] != variables.labels[?key])) +
        variables.annotations.filter(key, !(key in variables.allowedKeys) &&
          (oldObject == null || oldObject.metadata.?annotations[?key] != variables.annotations[?key]))
    - name: artifacts
      expression: >-
        variables.kind != 'runs' ? [] :
        [object.?status.?savedPlan, object.?status.?readablePlan, object.?status.?rescuedState, object.?status.?stateCopy,
         object.?status.?plan.?log, object.?status.?apply.?log].filter(ref, ref.hasValue()).map(ref, ref.value())
  validations:
    - expression: >-
        request.operation != 'CREATE' || variables.name.startsWith(variables.ownPrefix) ||
        (!variables.isPreview && authorizer.group(request.resource.group).resource(variables.kind).namespace(request.namespace).name(variables.name).check('get').allowed())
      reason: Forbidden
      message: a run may create only its own artifacts, outputs and state
    - expression: >-
        variables.kind != 'secrets' || object.type.startsWith('magosproject.io/') ||
        (object.type == 'Opaque' && variables.isState)
      reason: Forbidden
      message: a run may write only Secrets of the product's own types
    - expression: variables.kind == 'runs' || size(variables.otherKeys) == 0
      reason: Forbidden
      messageExpression: "'a run may not set the label or annotation ' + variables.otherKeys[0]"
    - expression: >-
        !('tfstateSecretSuffix' in variables.labels) ||
        variables.name.matches('^(lock-)?tfstate-default-' + variables.labels.tfstateSecretSuffix + '$')
      reason: Forbidden
      message: a run may not label its state as another's
    - expression: >-
        object.metadata.?finalizers.orValue([]).all(name,
          oldObject != null && name in oldObject.metadata.?finalizers.orValue([]))
      reason: Forbidden
      message: a run may not add a finalizer
    # The functions mount and delete what a Run's status names.
    - expression: variables.artifacts.all(ref, ref.store == 'S3' && !has(ref.chunks) || ref.name.startsWith(variables.ownPrefix))
      reason: Forbidden
      message: a run may name only its own artifacts
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: magos-runs
spec:
  policyName: magos-runs
  validationActions: [Deny]

---
# signatures.yaml
# Lets the functions believe who is named for a rejection, a request, a confirmation, a removal or a suspension.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: magos-signatures
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [magosproject.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [workspaces]
  variables:
    # Each action's value and signature, for the new object and then the old.
    - name: actions
      expression: >-
        (oldObject == null ? [object] : [object, oldObject]).map(o,
          ['rejected', 'reconcile-request', 'unlock', 'restore-state', 'accept-state', 'confirm-secret', 'removal', 'suspend'].map(key, [
            key == 'suspend' ? string(o.spec.?suspend.orValue(false) == true) :
              string(o.metadata.?annotations[?('magosproject.io/' + key)].orValue('')),
            string(o.metadata.?annotations[?('magosproject.io/' + key + '-by')].orValue('')), key]))
  validations:
    # A signature of another value vouches for nothing, so it does not stand in the way.
    - expression: >-
        variables.actions[0].all(action, !action[1].startsWith(action[0] + '/') ||
          action[1] == action[0] + '/' + request.userInfo.username ||
          (oldObject != null && action in variables.actions[1]))
      reason: Forbidden
      message: an annotation of magosproject.io that ends in -by may name only yourself; correct it or remove it
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: magos-signatures
spec:
  policyName: magos-signatures
  validationActions: [Deny]

# End of the copy.
