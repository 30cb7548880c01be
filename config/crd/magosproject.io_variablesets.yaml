---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: variablesets.magosproject.io
spec:
  group: magosproject.io
  names:
    categories:
    - magos
    kind: VariableSet
    listKind: VariableSetList
    plural: variablesets
    shortNames:
    - varset
    singular: variableset
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .status.resolvedVariables
      name: Resolved
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: 'VariableSet is a reusable bundle of input variables: literals,
          and keys of Secrets and ConfigMaps.'
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec holds the variables.
            properties:
              description:
                description: Description is for people.
                type: string
              variables:
                description: Variables each have a different name.
                items:
                  description: Variable is one input variable.
                  properties:
                    name:
                      description: Name is the variable's name in the module.
                      maxLength: 253
                      pattern: ^[A-Za-z_][A-Za-z0-9_-]*$
                      type: string
                    rotationVariable:
                      description: RotationVariable names a further variable, which
                        gets a number that rises when this one's secret value changes.
                      maxLength: 253
                      pattern: ^[A-Za-z_][A-Za-z0-9_-]*$
                      type: string
                    value:
                      description: Value is a literal, visible to whoever can read
                        the set. Write lists and maps as in HCL.
                      maxLength: 120000
                      type: string
                    valueFrom:
                      description: ValueFrom takes the value from a Secret or ConfigMap
                        in this namespace.
                      properties:
                        configMapKeyRef:
                          description: ConfigMapKeyRef is a key of a ConfigMap.
                          properties:
                            key:
                              description: Key is the key within the object.
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                              type: string
                            name:
                              description: Name is the object's name.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              type: string
                            optional:
                              description: Optional drops the variable when the object
                                or key is missing, instead of failing.
                              type: boolean
                          required:
                          - key
                          - name
                          type: object
                        secretKeyRef:
                          description: SecretKeyRef is a key of a Secret.
                          properties:
                            key:
                              description: Key is the key within the object.
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                              type: string
                            name:
                              description: Name is the object's name.
                              maxLength: 253
                              minLength: 1
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              type: string
                            optional:
                              description: Optional drops the variable when the object
                                or key is missing, instead of failing.
                              type: boolean
                          required:
                          - key
                          - name
                          type: object
                      type: object
                      x-kubernetes-validations:
                      - message: set exactly one of secretKeyRef and configMapKeyRef
                        rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: set exactly one of value and valueFrom
                    rule: has(self.value) != has(self.valueFrom)
                  - message: rotationVariable needs valueFrom.secretKeyRef
                    rule: '!has(self.rotationVariable) || (has(self.valueFrom) &&
                      has(self.valueFrom.secretKeyRef))'
                maxItems: 512
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
            type: object
          status:
            description: Status says which references resolve and who has applied
              them. It never holds a value.
            properties:
              annotations:
                additionalProperties:
                  type: string
                description: |-
                  Annotations is additional Status fields for the Resource to save some
                  additional State as well as convey more information to the user. This is
                  roughly akin to Annotations on any k8s resource, just the reconciler conveying
                  richer information outwards.
                type: object
              conditions:
                description: Conditions the latest available observations of a resource's
                  current state.
                items:
                  description: |-
                    Condition defines a readiness condition for a Knative resource.
                    See: https://github.com/kubernetes/community/blob/master/contributors/devel/sig-architecture/api-conventions.md#typical-status-properties
                  properties:
                    lastTransitionTime:
                      description: |-
                        LastTransitionTime is the last time the condition transitioned from one status to another.
                        We use VolatileTime in place of metav1.Time to exclude this from creating equality.Semantic
                        differences (all other things held constant).
                      type: string
                    message:
                      description: A human readable message indicating details about
                        the transition.
                      type: string
                    reason:
                      description: The reason for the condition's last transition.
                      type: string
                    severity:
                      description: |-
                        Severity with which to treat failures of this type of condition.
                        When this is not specified, it defaults to Error.
                      type: string
                    status:
                      description: Status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: Type of condition.
                      type: string
                  required:
                  - status
                  - type
                  type: object
                type: array
              format:
                description: Format numbers the layout of this status. It never falls,
                  so an earlier release cannot write over it.
                format: int32
                type: integer
              message:
                description: Message explains the reason and, where there is one,
                  the remedy.
                type: string
              observedGeneration:
                description: |-
                  ObservedGeneration is the 'Generation' of the Service that
                  was last processed by the controller.
                format: int64
                type: integer
              phase:
                description: Phase is the state in one word.
                type: string
              reason:
                description: Reason says, in one word, why the object is in this phase.
                type: string
              resolvedVariables:
                description: ResolvedVariables counts the variables that have a usable
                  source.
                format: int32
                type: integer
              sources:
                description: Sources lists each Secret and ConfigMap that exists,
                  and who has applied its current version.
                items:
                  description: SourceStatus is the current version of a Secret or
                    ConfigMap, and who has applied it.
                  properties:
                    applied:
                      description: Applied names up to 100 Workspaces that are current.
                        For a Secret that takes evidence.
                      items:
                        type: string
                      type: array
                    appliedCount:
                      description: AppliedCount counts all of them.
                      format: int32
                      type: integer
                    fileKeys:
                      description: FileKeys are those of them whose values do not
                        fit in a pod's environment.
                      items:
                        type: string
                      type: array
                    keys:
                      description: Keys are the referenced keys that the object has.
                      items:
                        type: string
                      type: array
                    kind:
                      description: Kind is Secret or ConfigMap.
                      type: string
                    name:
                      description: Name is the object's name.
                      type: string
                    pending:
                      description: Pending names up to 100 Workspaces that use the
                        source and are not known to be current.
                      items:
                        type: string
                      type: array
                    pendingCount:
                      description: PendingCount counts all of them. At zero, no consumer
                        of this set needs an older version.
                      format: int32
                      type: integer
                    resourceVersion:
                      description: ResourceVersion is the object's current version.
                      type: string
                    unconfirmed:
                      description: Unconfirmed names those of pending that may hold
                        an older value where no run can check it.
                      items:
                        type: string
                      type: array
                  required:
                  - kind
                  - name
                  - resourceVersion
                  type: object
                type: array
              unresolvedReferences:
                description: UnresolvedReferences lists the required references that
                  cannot be read.
                items:
                  description: UnresolvedReference is a required reference that cannot
                    be read.
                  properties:
                    key:
                      description: Key is the key within the object.
                      type: string
                    kind:
                      description: Kind is Secret or ConfigMap.
                      type: string
                    name:
                      description: Name is the object's name.
                      type: string
                    reason:
                      description: Reason is ResourceNotFound, KeyNotFound or Forbidden.
                      type: string
                    variable:
                      description: Variable is the variable's name.
                      type: string
                  required:
                  - key
                  - kind
                  - name
                  - reason
                  - variable
                  type: object
                type: array
            type: object
            x-kubernetes-map-type: atomic
            x-kubernetes-validations:
            - message: a newer release wrote this status, and an earlier one would
                lose parts of it
              rule: '!has(oldSelf.format) || (has(self.format) && self.format >= oldSelf.format)'
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
