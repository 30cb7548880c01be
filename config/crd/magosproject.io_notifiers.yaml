---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: notifiers.magosproject.io
spec:
  group: magosproject.io
  names:
    categories:
    - magos
    kind: Notifier
    listKind: NotifierList
    plural: notifiers
    singular: notifier
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.type
      name: Type
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .status.lastDeliveryTime
      name: Delivered
      type: date
    - jsonPath: .status.lost
      name: Lost
      type: integer
    - jsonPath: .status.message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Notifier tells a chat channel or a webhook what happens to the
          Workspaces of its namespace.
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
            description: Spec says where to send, and what.
            properties:
              events:
                description: |-
                  Events replace the default: awaiting-approval, applied, failed, recovered, drift, frozen, overridden, removed and
                  still-following.
                items:
                  description: Topic is a filter's name for some events.
                  enum:
                  - started
                  - requested
                  - frozen
                  - overridden
                  - awaiting-approval
                  - approved
                  - rejected
                  - applied
                  - unchanged
                  - observed
                  - discarded
                  - failed
                  - failed-again
                  - recovered
                  - drift
                  - suspended
                  - resumed
                  - removed
                  - deleted
                  - following
                  - still-following
                  - unfollowed
                  type: string
                maxItems: 32
                type: array
              projects:
                description: Projects limit it to their Workspaces.
                items:
                  maxLength: 253
                  type: string
                maxItems: 64
                type: array
              secretRef:
                description: SecretRef names a Secret with url and, for a webhook,
                  an optional signingKey.
                properties:
                  name:
                    description: Name is the object's name.
                    maxLength: 253
                    minLength: 1
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
              selector:
                description: Selector limits it to the Workspaces with these labels.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              type:
                description: Type is slack, teams or webhook.
                enum:
                - slack
                - teams
                - webhook
                type: string
            required:
            - secretRef
            - type
            type: object
          status:
            description: Status says how sending goes.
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
              lastDeliveryTime:
                description: LastDeliveryTime is when the receiver last took an event.
                format: date-time
                type: string
              lastError:
                description: LastError is why the latest attempt that failed did.
                type: string
              lastErrorTime:
                description: LastErrorTime is when that was.
                format: date-time
                type: string
              lost:
                description: Lost counts the events that were given up.
                format: int64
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
              recent:
                description: Recent are hashes of what the latest chat messages were
                  about. More of the same is held back and sent together.
                items:
                  type: string
                type: array
              streak:
                description: Streak counts the chat messages in a row that only had
                  more of the same.
                format: int32
                type: integer
              tested:
                description: Tested is the value of the test annotation that was last
                  answered.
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
    served: true
    storage: true
    subresources:
      status: {}
