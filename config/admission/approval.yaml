# Makes approving a plan its own RBAC verb, and lets the functions believe the approved-by annotation.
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
  validations:
    - expression: >-
        !variables.changed || variables.approved == '' ||
        authorizer.group('magosproject.io').resource('workspaces').namespace(request.namespace).name(object.metadata.name).check('approve').allowed()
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
