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
