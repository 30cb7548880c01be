---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: claimsources.magosproject.io
spec:
  group: magosproject.io
  names:
    categories:
    - magos
    kind: ClaimSource
    listKind: ClaimSourceList
    plural: claimsources
    singular: claimsource
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .status.claims
      name: Claims
      type: integer
    - jsonPath: .status.workspaces
      name: Workspaces
      type: integer
    - jsonPath: .status.commit
      name: Commit
      priority: 1
      type: string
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
        description: |-
          ClaimSource follows a folder of claim files in git, and keeps a Workspace for each claim and variant.
          Deleting it leaves those Workspaces as they are.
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
            description: Spec says where the claims are and how their Workspaces run.
            properties:
              allowEmpty:
                description: AllowEmpty lets a folder with no claims remove every
                  Workspace. Without it such a folder removes none.
                type: boolean
              autoApply:
                default: true
                description: AutoApply lets the Workspaces apply each plan without
                  waiting for approval.
                type: boolean
              path:
                default: .
                description: Path is the folder of claim files, from the repository's
                  root.
                maxLength: 1024
                type: string
              projectRef:
                description: ProjectRef names the Project of the Workspaces.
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
              repoURL:
                description: RepoURL is the git repository's HTTPS or SSH address.
                maxLength: 2048
                minLength: 1
                type: string
              serviceAccountName:
                description: ServiceAccountName is the account of the Workspaces'
                  runner pods.
                maxLength: 253
                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                type: string
              strict:
                description: Strict treats warnings as errors.
                type: boolean
              suspend:
                description: Suspend stops following the repository. The Workspaces
                  stay, and keep running.
                type: boolean
              targetRevision:
                description: TargetRevision is a branch, a tag or a commit.
                maxLength: 255
                minLength: 1
                type: string
              terraform:
                description: Terraform chooses their engine and its version.
                properties:
                  engine:
                    default: terraform
                    description: Engine is terraform or opentofu.
                    enum:
                    - terraform
                    - opentofu
                    type: string
                  parallelism:
                    description: Parallelism limits the engine's concurrent operations,
                      in the plan and the apply.
                    format: int32
                    maximum: 1024
                    minimum: 1
                    type: integer
                  terragrunt:
                    description: Terragrunt runs the folder as a Terragrunt unit.
                    properties:
                      version:
                        description: Version is Terragrunt's exact version, such as
                          1.0.6.
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                        - message: give one exact version, such as 1.0.6, and not
                            a range
                          rule: self.trim().matches('^v?[0-9]+[.][0-9]+[.][0-9]+(-[0-9A-Za-z]+)?$')
                    required:
                    - version
                    type: object
                  tfvarsPath:
                    description: TfvarsPath is a var file, from the repository's root.
                      It wins over varFiles.
                    maxLength: 1024
                    type: string
                  varFiles:
                    description: VarFiles are var files, from the repository's root.
                      A later one wins.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 64
                    type: array
                  version:
                    description: Version is the engine's exact version, such as 1.11.5.
                      No other is ever run.
                    maxLength: 64
                    minLength: 1
                    type: string
                    x-kubernetes-validations:
                    - message: give one exact version, such as 1.11.5, and not a range
                      rule: self.trim().matches('^v?[0-9]+[.][0-9]+[.][0-9]+(-[0-9A-Za-z]+)?$')
                  workspace:
                    description: Workspace is the engine's named workspace. One that
                      does not exist is planned as new, and the apply creates it.
                    maxLength: 90
                    pattern: ^[A-Za-z0-9_][A-Za-z0-9._-]*$
                    type: string
                required:
                - version
                type: object
                x-kubernetes-validations:
                - message: claims take their inputs from values, not from tfvarsPath
                    or varFiles
                  rule: '!has(self.tfvarsPath) && !has(self.varFiles)'
                - message: 'a claim is not a Terragrunt unit: use a WorkspaceSet'
                  rule: '!has(self.terragrunt)'
            required:
            - projectRef
            - repoURL
            - targetRevision
            - terraform
            type: object
          status:
            description: Status says what was rendered.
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
              claims:
                description: Claims counts the claims that rendered without error.
                format: int32
                type: integer
              commit:
                description: Commit is the newest commit that was rendered.
                type: string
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
              inventory:
                description: Inventory is a fingerprint of the Workspaces as they
                  were left. While it and the commit hold, nothing is fetched.
                type: string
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
              problems:
                description: Problems are the first 50 problems, errors first.
                items:
                  description: FileProblem is a fault in a file, or the reason that
                    a folder was skipped.
                  properties:
                    file:
                      description: File is the file's path, from the repository's
                        root.
                      type: string
                    line:
                      description: Line counts from 1.
                      format: int32
                      type: integer
                    message:
                      description: Message gives the cause and the remedy.
                      type: string
                    severity:
                      description: Severity is Error, which keeps something from being
                        rendered, Warning or Skipped.
                      type: string
                  required:
                  - message
                  - severity
                  type: object
                type: array
              reason:
                description: Reason says, in one word, why the object is in this phase.
                type: string
              removed:
                description: |-
                  Removed names the first 50 Workspaces that are no longer wanted, and that stay until a person destroys their
                  infrastructure or lets it go.
                items:
                  type: string
                type: array
              unpruned:
                description: |-
                  Unpruned names the first 50 Workspaces that are no longer wanted, and that are kept because it is not safe to
                  remove them.
                items:
                  type: string
                type: array
              workspaces:
                description: Workspaces counts those that rendered without error.
                format: int32
                type: integer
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
