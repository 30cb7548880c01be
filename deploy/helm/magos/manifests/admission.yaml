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
# Lets the functions believe who asked for an Operation or a LocalPlan, or made or lifted a Freeze.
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
        resources: [operations, freezes, localplans]
  variables:
    - name: field
      expression: "request.resource.resource == 'freezes' ? 'by' : 'requestedBy'"
    - name: liftedBy
      expression: object.metadata.?annotations[?'magosproject.io/lifted-by'].orValue('')
  validations:
    - expression: >-
        variables.liftedBy in ['', request.userInfo.username] || (oldObject != null &&
          variables.liftedBy == oldObject.metadata.?annotations[?'magosproject.io/lifted-by'].orValue(''))
      reason: Forbidden
      message: magosproject.io/lifted-by may name only yourself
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
# members.yaml
# Refuses an edit of a Workspace that its WorkspaceSet or ClaimSource would undo, and says where the edit belongs.
# It guards against a mistake, and is no access control: whoever removes the label may edit the Workspace.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: magos-members
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [magosproject.io]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: [workspaces]
  matchConditions:
    - name: not-a-function
      expression: >-
        !request.userInfo.username.matches('^system:serviceaccount:magos-system:magos-(workspace|project|variableset|approval|gitpush|claim|pullrequest|schedule|serve)$')
    - name: stays-a-member
      expression: >-
        ['magosproject.io/workspace-set', 'magosproject.io/claim-source'].exists(key,
          [object, oldObject].all(o, o.metadata.?labels[?key].orValue('') != ''))
    # Nothing renders one that is being deleted, or whose root was removed.
    - name: is-rendered
      expression: >-
        !has(oldObject.metadata.deletionTimestamp) &&
        !object.metadata.?annotations.orValue({}).exists(key,
          key in ['claim.magosproject.io/removed', 'claim.magosproject.io/released'])
    # Outside a cluster, magos serve may act as any user.
    - name: not-a-sync
      expression: >-
        object.metadata.?annotations[?'magosproject.io/rendered-over'].orValue('') != oldObject.metadata.resourceVersion
  variables:
    - name: set
      expression: string(oldObject.metadata.?labels[?'magosproject.io/workspace-set'].orValue(''))
    - name: annotations
      expression: oldObject.metadata.?annotations.orValue({})
    - name: root
      expression: string(variables.annotations[?'set.magosproject.io/root'].orValue(''))
    - name: fields
      expression: >-
        (object.spec.filter(key, !(key in oldObject.spec) || object.spec[key] != oldObject.spec[key]) +
          oldObject.spec.filter(key, !(key in object.spec))).filter(key,
            key != 'suspend' && !(key == 'stateKey' && variables.set != '') &&
            !(key == 'deletionPolicy' && object.spec.deletionPolicy == 'Retain'))
    - name: labelKeys
      expression: >-
        oldObject.metadata.labels.filter(key, object.metadata.labels[?key] != oldObject.metadata.labels[?key]).filter(key,
          key.startsWith('set.magosproject.io/') || key.startsWith('claim.magosproject.io/') ||
          key in string(variables.annotations[?'set.magosproject.io/labels'].orValue('')).split(','))
    - name: annotationKeys
      expression: >-
        variables.annotations.filter(key, object.metadata.?annotations[?key] != variables.annotations[?key]).filter(key,
          ['set.magosproject.io/annotations', 'claim.magosproject.io/annotations'].exists(list,
            key in string(variables.annotations[?list].orValue('')).split(',')))
    - name: edits
      expression: >-
        variables.fields.map(key, 'spec.' + string(key)) + variables.labelKeys.map(key, 'the label ' + string(key)) +
        variables.annotationKeys.map(key, 'the annotation ' + string(key))
  validations:
    - expression: variables.set == '' || size(variables.edits) == 0
      reason: Forbidden
      message: its WorkspaceSet would undo this edit; make it in the set's spec.overrides
      messageExpression: >-
        'WorkspaceSet ' + variables.set + ' would undo this edit of ' + variables.edits.join(', ') +
        ': make it in the spec.overrides of that set' +
        (variables.root != '' ? ', with roots: ["' + variables.root + '"]' : '') +
        '. To stop the Workspace now, use magos suspend. If the set is gone, remove the label magosproject.io/workspace-set'
    - expression: variables.set != '' || size(variables.edits) == 0
      reason: Forbidden
      message: its ClaimSource would undo this edit; make it in the claim's file, or in the ClaimSource
      messageExpression: >-
        'ClaimSource ' + string(oldObject.metadata.labels['magosproject.io/claim-source']) + ' would undo this edit of ' +
        variables.edits.join(', ') + ': make it in the file of the claim, or in the ClaimSource. ' +
        'To stop the Workspace now, use magos suspend. If the ClaimSource is gone, remove the label magosproject.io/claim-source'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: magos-members
spec:
  policyName: magos-members
  validationActions: [Deny]
---
# Retain is let through, since it is the step before deleting a member without destroying anything.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: magos-members-retain
spec:
  failurePolicy: Ignore
  matchConstraints:
    resourceRules:
      - apiGroups: [magosproject.io]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: [workspaces]
  matchConditions:
    - name: stays-a-member
      expression: >-
        ['magosproject.io/workspace-set', 'magosproject.io/claim-source'].exists(key,
          [object, oldObject].all(o, o.metadata.?labels[?key].orValue('') != ''))
    - name: is-rendered
      expression: >-
        !has(oldObject.metadata.deletionTimestamp) &&
        !object.metadata.?annotations.orValue({}).exists(key,
          key in ['claim.magosproject.io/removed', 'claim.magosproject.io/released'])
    - name: not-a-sync
      expression: >-
        object.metadata.?annotations[?'magosproject.io/rendered-over'].orValue('') != oldObject.metadata.resourceVersion
  validations:
    - expression: object.spec.deletionPolicy != 'Retain' || oldObject.spec.deletionPolicy == 'Retain'
      message: >-
        Retain lasts only until its WorkspaceSet or ClaimSource next syncs: delete the Workspace now, or set Retain
        in the set's spec.overrides or in the claim
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: magos-members-retain
spec:
  policyName: magos-members-retain
  validationActions: [Warn]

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
      - apiGroups: [magosproject.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [inventories]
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
        request.operation != 'CREATE' ||
        (variables.kind != 'inventories' && variables.name.startsWith(variables.ownPrefix)) ||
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
