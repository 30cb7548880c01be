---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: operations.magosproject.io
spec:
  group: magosproject.io
  names:
    categories:
    - magos
    kind: Operation
    listKind: OperationList
    plural: operations
    singular: operation
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.workspace
      name: Workspace
      type: string
    - jsonPath: .spec.type
      name: Type
      type: string
    - jsonPath: .spec.requestedBy
      name: By
      type: string
    - jsonPath: .status.runID
      name: Run
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Operation asks for one run of a Workspace that is not an ordinary
          plan and apply. It happens at most once.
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
            description: Spec says what is asked for, and by whom.
            properties:
              addresses:
                description: Addresses are what is replaced, targeted, imported, moved
                  or removed.
                items:
                  description: Address names a resource or a module, as the engines
                    do.
                  maxLength: 1024
                  pattern: ^[\pL_][^\x00-\x1f]*$
                  type: string
                maxItems: 64
                minItems: 1
                type: array
              importID:
                description: ImportID is the provider's ID of what is imported.
                maxLength: 4096
                minLength: 1
                type: string
              requestedBy:
                description: RequestedBy is your own user name. The admission policy
                  vouches for it.
                maxLength: 512
                type: string
              state:
                description: State is what is pushed.
                properties:
                  chunks:
                    description: Chunks counts the Secrets or ConfigMaps.
                    format: int32
                    maximum: 512
                    minimum: 0
                    type: integer
                  digest:
                    description: Digest is the SHA-256 of the compressed bytes, in
                      hex.
                    type: string
                  name:
                    description: Name is the object's key in S3. Otherwise the chunks
                      are the objects <name>-0, <name>-1 and so on.
                    type: string
                  size:
                    description: Size is the compressed size in bytes.
                    format: int64
                    type: integer
                  store:
                    description: Store is Secret, ConfigMap or S3.
                    type: string
                required:
                - digest
                - name
                - size
                - store
                type: object
              targets:
                description: Targets limit a Replace or a Refresh.
                items:
                  description: Address names a resource or a module, as the engines
                    do.
                  maxLength: 1024
                  pattern: ^[\pL_][^\x00-\x1f]*$
                  type: string
                maxItems: 64
                type: array
              to:
                description: To is the new address of what is moved.
                maxLength: 1024
                pattern: ^[\pL_][^\x00-\x1f]*$
                type: string
              type:
                description: Type says what is done.
                enum:
                - Replace
                - Target
                - Refresh
                - Import
                - Move
                - Remove
                - Push
                - Rollback
                - Read
                type: string
              version:
                description: |-
                  Version is what is rolled back to: the ID of a run that edited the state, for the state from before it, or the
                  number of a version in the default backend.
                pattern: ^([0-9]{1,9}|r[0-9]{1,18}-[0-9a-f]{10})$
                type: string
              workspace:
                description: Workspace is the Workspace's name.
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
            required:
            - type
            - workspace
            type: object
            x-kubernetes-validations:
            - message: 'an Operation cannot be changed: create another'
              rule: self == oldSelf
            - message: Replace, Target, Remove, Import and Move need addresses, and
                no other type takes them
              rule: (self.type in ['Replace', 'Target', 'Remove', 'Import', 'Move'])
                == has(self.addresses)
            - message: Import and Move take one address
              rule: '!(self.type in [''Import'', ''Move'']) || !has(self.addresses)
                || size(self.addresses) == 1'
            - message: only Replace and Refresh take targets
              rule: '!has(self.targets) || self.type in [''Replace'', ''Refresh'']'
            - message: Import needs importID, and no other type takes it
              rule: (self.type == 'Import') == has(self.importID)
            - message: Move needs to, and no other type takes it
              rule: (self.type == 'Move') == has(self.to)
            - message: Push needs state, and no other type takes it
              rule: (self.type == 'Push') == has(self.state)
            - message: Rollback needs version, and no other type takes it
              rule: (self.type == 'Rollback') == has(self.version)
          status:
            description: Status says what became of it.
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
              description:
                description: Description says what was done, as that run masked it.
                type: string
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
              result:
                description: Result is that run's, once it has ended.
                type: string
              runID:
                description: RunID is the run that took it up. No other will.
                type: string
            type: object
            x-kubernetes-map-type: atomic
            x-kubernetes-validations:
            - message: a newer release wrote this status, and an earlier one would
                lose parts of it
              rule: '!has(oldSelf.format) || (has(self.format) && self.format >= oldSelf.format)'
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: the name may have 63 characters
          rule: size(self.metadata.name) <= 63
        - message: state must be one that magos state push stored for this Operation
          rule: '!has(self.spec.state) || self.spec.state.store == ''Secret'' && self.spec.state.name.startsWith(self.metadata.name
            + ''-pushed-state-'')'
    selectableFields:
    - jsonPath: .spec.workspace
    - jsonPath: .status.result
    served: true
    storage: true
    subresources:
      status: {}
