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
