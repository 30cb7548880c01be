---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: projects.magosproject.io
spec:
  group: magosproject.io
  names:
    categories:
    - magos
    kind: Project
    listKind: ProjectList
    plural: projects
    singular: project
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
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
        description: Project groups Workspaces, gives them shared variables and policies,
          and lets them run.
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
            description: Spec holds what the members share.
            properties:
              approvals:
                description: Approvals, when present, has the members' plans wait
                  for named approvers, whatever their autoApply says.
                properties:
                  count:
                    description: Count is how many different people must approve.
                      It defaults to one.
                    format: int32
                    maximum: 10
                    minimum: 1
                    type: integer
                  excludeRequester:
                    description: ExcludeRequester keeps whoever asked for an Operation
                      from counting as its approver.
                    type: boolean
                  people:
                    description: People says which names are one person.
                    items:
                      description: Person is someone with several names.
                      properties:
                        names:
                          description: Names are Kubernetes user names, and forge:<name>
                            for an account on a forge.
                          items:
                            maxLength: 512
                            type: string
                          maxItems: 16
                          minItems: 2
                          type: array
                      required:
                      - names
                      type: object
                    maxItems: 1024
                    type: array
                  when:
                    description: 'When is Always, the default, or Destructive: only
                      for a plan that deletes, replaces, forgets or invokes.'
                    enum:
                    - Always
                    - Destructive
                    type: string
                type: object
              description:
                description: Description is for people.
                type: string
              maxRunners:
                description: MaxRunners caps the members' runner Jobs. Zero means
                  no cap.
                format: int32
                maximum: 1000
                minimum: 0
                type: integer
              pullRequests:
                description: PullRequests, when present, has the members planned for
                  each pull request.
                properties:
                  approveByReview:
                    description: |-
                      ApproveByReview has the plan of each new commit wait, whatever autoApply says. A review on the forge releases
                      it, if it is the plan that was previewed, and so does an approval.
                    type: boolean
                  credentials:
                    description: |-
                      Credentials, set to Workspace, gives previews the Workspace's own account, Secrets and pod settings. Without
                      it they get only what is named here.
                    enum:
                    - Workspace
                    type: string
                  pod:
                    description: Pod stands in for those settings of a Workspace's
                      pods that can give an identity.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations are added to the pod.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels are added to the pod.
                        type: object
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: NodeSelector limits the nodes that the pod may
                          run on.
                        type: object
                      tolerations:
                        description: Tolerations let the pod run on tainted nodes.
                        items:
                          description: |-
                            The pod this Toleration is attached to tolerates any taint that matches
                            the triple <key,value,effect> using the matching operator <operator>.
                          properties:
                            effect:
                              description: |-
                                Effect indicates the taint effect to match. Empty means match all taint effects.
                                When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                              type: string
                            key:
                              description: |-
                                Key is the taint key that the toleration applies to. Empty means match all taint keys.
                                If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                              type: string
                            operator:
                              description: |-
                                Operator represents a key's relationship to the value.
                                Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                                Exists is equivalent to wildcard for value, so that a pod can
                                tolerate all taints of a particular category.
                                Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                              type: string
                            tolerationSeconds:
                              description: |-
                                TolerationSeconds represents the period of time the toleration (which must be
                                of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                                it is not set, which means tolerate the taint forever (do not evict). Zero and
                                negative values will be treated as 0 (evict immediately) by the system.
                              format: int64
                              type: integer
                            value:
                              description: |-
                                Value is the taint value the toleration matches to.
                                If the operator is Exists, the value should be empty, otherwise just a regular string.
                              type: string
                          type: object
                        type: array
                      volumes:
                        description: Volumes names those of a Workspace's volumes
                          from outside the pod, such as CSI ones, that a preview keeps.
                        items:
                          type: string
                        maxItems: 64
                        type: array
                    type: object
                  secrets:
                    description: Secrets says what a preview gets for each Secret
                      that its Workspace uses.
                    items:
                      description: SecretReplacement gives a preview one Secret wherever
                        its Workspace uses another.
                      properties:
                        name:
                          description: Name is the object's name.
                          maxLength: 253
                          minLength: 1
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                        replaceWith:
                          description: ReplaceWith names a Secret with the same keys.
                            It may be the same one, which previews can then read.
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      - replaceWith
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  serviceAccountName:
                    description: ServiceAccountName is the account of the previews'
                      pods, which run code that nobody has reviewed.
                    maxLength: 253
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                type: object
              released:
                description: Released names the Workspaces that have left the Project
                  and are free of its approvals, windows and Freezes.
                items:
                  maxLength: 253
                  type: string
                maxItems: 1024
                type: array
              validation:
                description: Validation selects policies for the members that have
                  no validation of their own.
                properties:
                  policySelector:
                    description: PolicySelector selects ValidatingPolicies by label.
                      An empty selector selects all of them.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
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
                type: object
              variableSetRef:
                description: VariableSetRef lists Variable Sets for every member,
                  read before the member's own. A later set wins.
                items:
                  description: NameRef names an object in the same namespace.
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
                maxItems: 64
                type: array
              windows:
                description: Windows say when the members may apply.
                items:
                  description: Window is a recurring span in which applies are allowed
                    or denied.
                  properties:
                    duration:
                      description: Duration is how long it lasts by the zone's clocks,
                        such as 90m, 8h30m or 2d.
                      minLength: 2
                      pattern: ^([0-9]{1,3}d)?([0-9]{1,4}h)?([0-9]{1,5}m)?$
                      type: string
                    kind:
                      description: Kind is Allow or Deny. With any Allow window, applies
                        start only within one. Deny wins.
                      enum:
                      - Allow
                      - Deny
                      type: string
                    schedule:
                      description: Schedule is a cron expression for its start.
                      maxLength: 256
                      minLength: 1
                      type: string
                    timezone:
                      description: Timezone is an IANA time zone. It defaults to UTC.
                      maxLength: 64
                      type: string
                  required:
                  - duration
                  - kind
                  - schedule
                  type: object
                maxItems: 16
                type: array
            type: object
          status:
            description: Status says who lets the members run.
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
            type: object
            x-kubernetes-validations:
            - message: a newer release wrote this status, and an earlier one would
                lose parts of it
              rule: '!has(oldSelf.format) || (has(self.format) && self.format >= oldSelf.format)'
        type: object
    served: true
    storage: true
    subresources:
      status: {}
