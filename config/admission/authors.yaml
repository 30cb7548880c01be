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
