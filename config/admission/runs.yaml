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
