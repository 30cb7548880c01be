# Code generated from config/policy by `make generate`. DO NOT EDIT.
---
# validatingpolicies.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: validatingpolicies.policies.kyverno.io
spec:
  group: policies.kyverno.io
  scope: Cluster
  names:
    kind: ValidatingPolicy
    listKind: ValidatingPolicyList
    plural: validatingpolicies
    singular: validatingpolicy
    shortNames: [vpol]
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: Mode, type: string, jsonPath: .spec.evaluation.mode}
        - {name: Actions, type: string, jsonPath: .spec.validationActions}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: ValidatingPolicy checks the JSON of a plan with CEL. Only the fields that Magos reads are described.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: Spec holds the checks. Fields that only Kyverno reads are kept and have no effect.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                evaluation:
                  description: Evaluation says what the policy is run against.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    mode:
                      description: Mode must be JSON. A selected policy in any other mode blocks the plan.
                      type: string
                validationActions:
                  description: Audit alone asks for approval. Deny, Warn or no action blocks the plan.
                  type: array
                  x-kubernetes-list-type: set
                  items:
                    type: string
                    enum: [Deny, Audit, Warn]
                matchConditions:
                  description: The policy is skipped when any of these is false. They cannot use variables.
                  type: array
                  maxItems: 64
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name, expression]
                    properties:
                      name: {type: string, description: Name identifies the condition in messages.}
                      expression: {type: string, description: Expression is CEL that gives a boolean.}
                variables:
                  description: Variables are evaluated when first used, as variables.<name>. Each may use those before it.
                  type: array
                  items:
                    type: object
                    required: [name, expression]
                    properties:
                      name: {type: string, description: Name is a CEL identifier.}
                      expression: {type: string, description: Expression is CEL that gives the value.}
                validations:
                  description: Validations run in order and stop at the first that fails. The plan is bound to object.
                  type: array
                  items:
                    type: object
                    required: [expression]
                    properties:
                      expression: {type: string, description: Expression is CEL that gives true when the plan complies.}
                      message: {type: string, description: Message is shown when the plan does not comply.}
                      messageExpression: {type: string, description: MessageExpression is CEL that gives the message. It wins over message.}
                      reason: {type: string, description: Reason has no effect on plans.}

# End of the copy.
