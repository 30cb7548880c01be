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
