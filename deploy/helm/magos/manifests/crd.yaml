# Code generated from config/crd by `make generate`. DO NOT EDIT.
---
# magosproject.io_claimsources.yaml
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

---
# magosproject.io_consolesessions.yaml
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: consolesessions.magosproject.io
spec:
  group: magosproject.io
  names:
    kind: ConsoleSession
    listKind: ConsoleSessionList
    plural: consolesessions
    singular: consolesession
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .user
      name: User
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ConsoleSession is one sign-in to the console. Deleting it signs
          that browser out.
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
          sealedToken:
            description: SealedToken is that person's token, encrypted with a key
              that only the browser has.
            format: byte
            type: string
          user:
            description: User is who signed in.
            type: string
        required:
        - sealedToken
        - user
        type: object
    served: true
    storage: true
    subresources: {}

---
# magosproject.io_freezes.yaml
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: freezes.magosproject.io
spec:
  group: magosproject.io
  names:
    categories:
    - magos
    kind: Freeze
    listKind: FreezeList
    plural: freezes
    singular: freeze
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.project
      name: Project
      type: string
    - jsonPath: .spec.until
      name: Until
      type: string
    - jsonPath: .spec.by
      name: By
      type: string
    - jsonPath: .spec.reason
      name: Reason
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Freeze stops the applies of its namespace, or of one Project there. In the product's own namespace, one without a
          Project stops them everywhere. Deleting it lifts it.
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
            description: Spec says what is frozen, why, and until when.
            properties:
              by:
                description: By is your own user name. The admission policy vouches
                  for it.
                maxLength: 512
                type: string
              project:
                description: Project limits it to one Project.
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              reason:
                description: Reason is for people.
                maxLength: 256
                minLength: 1
                type: string
              until:
                description: Until is when it ends by itself.
                format: date-time
                type: string
            required:
            - reason
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}

---
# magosproject.io_histories.yaml
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: histories.magosproject.io
spec:
  group: magosproject.io
  names:
    kind: History
    listKind: HistoryList
    plural: histories
    singular: history
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .workspace
      name: Workspace
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          History holds one month's Records of one Workspace's name, or a part of them. It outlives the Workspace, and only
          the functions write it.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          full:
            description: Full is true when the month goes on in another History.
            type: boolean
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
          records:
            description: Records come oldest first.
            items:
              description: Record is one thing that happened to a Workspace or a Freeze.
                It holds no secret value.
              properties:
                action:
                  description: |-
                    Action is apply, destroy, approval, rejection, denial, suspension, resumption, deletion, operation,
                    override, freeze, unfreeze, removal, confirmation, follow, unfollow, loss or a request's name.
                  type: string
                approved:
                  description: Approved is true for an apply that a person released,
                    named or not.
                  type: boolean
                author:
                  description: Author is the name that the commit gives.
                  type: string
                by:
                  description: By is the person who acted, or who approved an apply.
                    It is set only when the API server vouches for the name.
                  type: string
                changes:
                  description: Changes are the plan's first changes, each an action
                    and an address. The destructive ones come first.
                  items:
                    type: string
                  type: array
                changesMade:
                  description: ChangesMade is true when the changes are not the plan's,
                    but those that an unsuccessful apply made or began.
                  type: boolean
                commit:
                  description: Commit is the commit that was planned.
                  type: string
                cost:
                  description: Cost is a check's estimate for the plan.
                  properties:
                    changeCents:
                      description: ChangeCents is what the plan adds. It is negative
                        for a saving.
                      format: int64
                      type: integer
                    check:
                      description: Check is the step that gave it.
                      type: string
                    currency:
                      description: Currency is a code of three letters.
                      pattern: ^[A-Z]{3}$
                      type: string
                    project:
                      description: Project is that step's. It is empty for the Workspace's
                        own, which no limit goes by.
                      type: string
                    totalCents:
                      description: TotalCents is the cost after the apply.
                      format: int64
                      type: integer
                    unpriced:
                      description: Unpriced counts the resources that the estimate
                        leaves out.
                      format: int32
                      type: integer
                  required:
                  - changeCents
                  - check
                  - currency
                  type: object
                findings:
                  description: Findings are the plan's gravest.
                  items:
                    description: Finding is what a policy, a check or a limit on cost
                      has to say of a plan. Its texts are users'.
                    properties:
                      action:
                        description: Action is Deny or Error, which block the plan;
                          Audit, which asks for approval; or Advisory.
                        type: string
                      existing:
                        description: Existing is true in a preview when the Workspace's
                          own latest checked plan had the finding too.
                        type: boolean
                      file:
                        description: File is a path from the repository's root.
                        type: string
                      line:
                        description: Line counts from 1 in that file.
                        format: int32
                        type: integer
                      message:
                        description: Message is its own message, or why it could not
                          be evaluated.
                        type: string
                      policy:
                        description: Policy is the name of the policy, of the check,
                          or of the Project that limits cost.
                        type: string
                      resource:
                        description: Resource is the address that it concerns.
                        type: string
                      rule:
                        description: Rule is the check's name for what it found.
                        type: string
                      source:
                        description: Source is Check or Cost. It is absent for a policy.
                        type: string
                    required:
                    - message
                    - policy
                    type: object
                  type: array
                id:
                  description: ID is that of the run or, without one, of the change
                    to the object. With Action it is unique.
                  type: string
                message:
                  description: Message is the start of the status's message.
                  type: string
                moreChanges:
                  description: MoreChanges counts the rest.
                  format: int32
                  type: integer
                operation:
                  description: Operation says which Operation the run carried out.
                  type: string
                packedChanges:
                  description: PackedChanges has the rest, a line each and gzipped,
                    as far as they fit in 48 KiB.
                  format: byte
                  type: string
                planDigest:
                  description: PlanDigest identifies the saved plan.
                  type: string
                pullRequest:
                  description: PullRequest is the address of the pull request whose
                    review did, or that the Workspace followed.
                  type: string
                requestedBy:
                  description: RequestedBy is who asked for it.
                  type: string
                result:
                  description: Result is how the run ended.
                  type: string
                subject:
                  description: Subject is the first line of its message.
                  type: string
                summary:
                  description: Summary counts the plan's changes.
                  properties:
                    create:
                      description: Create counts new resources.
                      format: int32
                      type: integer
                    delete:
                      description: Delete counts resources destroyed.
                      format: int32
                      type: integer
                    digest:
                      description: Digest is the same for plans whose readable changes
                        are the same, but for old IDs and other computed values.
                      type: string
                    drifted:
                      description: Drifted counts the resources that were changed
                        outside the engine in a way that bears on the plan.
                      format: int32
                      type: integer
                    failedChecks:
                      description: FailedChecks counts the assertions of check blocks
                        that do not hold.
                      format: int32
                      type: integer
                    forget:
                      description: Forget counts resources dropped from the state
                        and left standing.
                      format: int32
                      type: integer
                    hasChanges:
                      description: HasChanges is true when applying the plan would
                        change resources, outputs or the state.
                      type: boolean
                    import:
                      description: Import counts resources adopted into the state.
                      format: int32
                      type: integer
                    invoke:
                      description: Invoke counts the actions that the apply runs.
                      format: int32
                      type: integer
                    leavesNothing:
                      description: LeavesNothing is true when the plan deletes or
                        forgets every resource, and makes none.
                      type: boolean
                    move:
                      description: Move counts resources that change their address.
                      format: int32
                      type: integer
                    outputs:
                      description: Outputs counts changed outputs.
                      format: int32
                      type: integer
                    replace:
                      description: Replace counts resources destroyed and made again.
                      format: int32
                      type: integer
                    update:
                      description: Update counts resources changed in place.
                      format: int32
                      type: integer
                    warnings:
                      description: Warnings counts the plan's other warnings, with
                        identical ones as one.
                      format: int32
                      type: integer
                  type: object
                time:
                  description: Time is when the status recorded it.
                  format: date-time
                  type: string
              required:
              - id
              - time
              type: object
            type: array
          workspace:
            description: Workspace is the Workspace's name. It is empty in the History
              of a namespace's Freezes.
            type: string
        required:
        - records
        - workspace
        type: object
    served: true
    storage: true
    subresources: {}

---
# magosproject.io_inventories.yaml
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: inventories.magosproject.io
spec:
  group: magosproject.io
  names:
    kind: Inventory
    listKind: InventoryList
    plural: inventories
    singular: inventory
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .resources.count
      name: Resources
      type: integer
    - jsonPath: .drift.count
      name: Drifted
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Inventory lists what the Workspace of the same name manages and uses, and what of that has drifted. The Workspace's
          runners write it, and it holds no sensitive value.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          components:
            description: Components are those of the latest run that applied, or had
              nothing to apply.
            items:
              description: Component is one version of a provider, a module or an
                engine.
              properties:
                kind:
                  description: Kind is provider, module or engine.
                  maxLength: 16
                  type: string
                name:
                  description: Name is a provider's or a module's address, or terraform,
                    opentofu or terragrunt.
                  maxLength: 300
                  type: string
                version:
                  description: Version is a release or a git ref. A module may have
                    none.
                  maxLength: 100
                  type: string
              required:
              - kind
              - name
              type: object
            maxItems: 250
            type: array
          drift:
            description: Drift is the resources that were changed outside the engine,
              masked as a readable plan is.
            properties:
              count:
                description: Count is how many items there are, those that did not
                  fit included.
                format: int32
                type: integer
              data:
                description: Data is gzipped.
                format: byte
                type: string
              omitted:
                description: Omitted counts those that did not fit.
                format: int32
                type: integer
            type: object
            x-kubernetes-map-type: atomic
          hasDrift:
            description: HasDrift is true when there are any.
            type: boolean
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
          omittedComponents:
            description: OmittedComponents counts those past the limit.
            format: int32
            type: integer
          resources:
            description: Resources are the identifiers of the state's managed instances.
            properties:
              count:
                description: Count is how many items there are, those that did not
                  fit included.
                format: int32
                type: integer
              data:
                description: Data is gzipped.
                format: byte
                type: string
              omitted:
                description: Omitted counts those that did not fit.
                format: int32
                type: integer
            type: object
            x-kubernetes-map-type: atomic
          workspaceUID:
            description: WorkspaceUID tells the Workspace from an earlier one of its
              name.
            type: string
        required:
        - workspaceUID
        type: object
    selectableFields:
    - jsonPath: .hasDrift
    served: true
    storage: true
    subresources: {}

---
# magosproject.io_localplanparts.yaml
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: localplanparts.magosproject.io
spec:
  group: magosproject.io
  names:
    kind: LocalPlanPart
    listKind: LocalPlanPartList
    plural: localplanparts
    singular: localplanpart
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          LocalPlanPart carries a piece of a LocalPlan's files. It is a kind of its own so that whoever sends them needs no
          right to create Secrets, and no role for people can read it.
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
            description: Spec holds the piece.
            properties:
              data:
                description: Data is 768 KiB, or less in the last part.
                format: byte
                type: string
            required:
            - data
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true

---
# magosproject.io_localplans.yaml
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: localplans.magosproject.io
spec:
  group: magosproject.io
  names:
    categories:
    - magos
    kind: LocalPlan
    listKind: LocalPlanList
    plural: localplans
    singular: localplan
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.workspace
      name: Workspace
      type: string
    - jsonPath: .spec.requestedBy
      name: By
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          LocalPlan asks for a Preview of somebody's working copy. It stands where a PullRequest would, and nothing that it
          leads to can be applied. `magos plan NAME --local DIR` makes and removes it.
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
            description: Spec says what to plan.
            properties:
              digest:
                description: Digest is the pack's SHA-256, in hex.
                maxLength: 64
                type: string
              requestedBy:
                description: RequestedBy is your own user name. The admission policy
                  vouches for it.
                maxLength: 512
                type: string
              size:
                description: Size is that of the files, as a git pack of one commit.
                  The LocalPlanParts <name>-0, <name>-1 and so on hold it.
                format: int64
                maximum: 16777216
                minimum: 1
                type: integer
              workspace:
                description: Workspace is the Workspace's name.
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
            required:
            - digest
            - requestedBy
            - size
            - workspace
            type: object
            x-kubernetes-validations:
            - message: 'a LocalPlan cannot be changed: make another'
              rule: self == oldSelf
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: the name must be local- and up to 20 letters or digits
          rule: self.metadata.name.matches('^local-[a-z0-9]{1,20}$')
    served: true
    storage: true
    subresources: {}

---
# magosproject.io_notifiers.yaml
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

---
# magosproject.io_operations.yaml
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

---
# magosproject.io_previews.yaml
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: previews.magosproject.io
spec:
  group: magosproject.io
  names:
    categories:
    - magos
    kind: Preview
    listKind: PreviewList
    plural: previews
    singular: preview
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.workspace
      name: Workspace
      type: string
    - jsonPath: .spec.cause
      name: Cause
      type: string
    - jsonPath: .status.reason
      name: Reason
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
          Preview is one Workspace's plan for one pull request or LocalPlan. It never applies, and only the functions write
          it.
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
            description: Spec says what the pull request does to the Workspace.
            properties:
              cause:
                description: Cause is Files, Created, Edited, Removed, Left, Destroyed,
                  Upstream or Local.
                type: string
              project:
                description: Project is the Workspace's.
                type: string
              proposed:
                description: Proposed is the Workspace as the merge would create or
                  leave it.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations are the rendered ones.
                    type: object
                  claimSource:
                    description: ClaimSource is the value of its claim-source label.
                    type: string
                  spec:
                    description: Spec has the API server's defaults.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                required:
                - spec
                type: object
              pullRequest:
                description: PullRequest is the PullRequest's name, or the LocalPlan's.
                type: string
              workspace:
                description: Workspace is the Workspace's name.
                type: string
            required:
            - cause
            - project
            - pullRequest
            - workspace
            type: object
          status:
            description: Status says what the plan found and, after the merge, what
              became of it.
            properties:
              afterRun:
                description: AfterRun is the number of the Workspace's latest run
                  when the preview began.
                format: int64
                type: integer
              annotations:
                additionalProperties:
                  type: string
                description: |-
                  Annotations is additional Status fields for the Resource to save some
                  additional State as well as convey more information to the user. This is
                  roughly akin to Annotations on any k8s resource, just the reconciler conveying
                  richer information outwards.
                type: object
              baseCommit:
                description: BaseCommit is the newest commit of the base for which
                  the plan is known to hold.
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
              dependencies:
                description: Dependencies are those that the pull request gives a
                  Terragrunt unit.
                properties:
                  outputs:
                    description: Outputs are the names that the unit reads from any
                      of them, in order, or * for all.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 1024
                    type: array
                  units:
                    description: Units are folders, from the repository's root, in
                      order.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 128
                    type: array
                type: object
              format:
                description: Format numbers the layout of this status. It never falls,
                  so an earlier release cannot write over it.
                format: int32
                type: integer
              found:
                description: Found is set once there is a plan.
                properties:
                  cost:
                    description: Cost is a check's estimate.
                    properties:
                      changeCents:
                        description: ChangeCents is what the plan adds. It is negative
                          for a saving.
                        format: int64
                        type: integer
                      check:
                        description: Check is the step that gave it.
                        type: string
                      currency:
                        description: Currency is a code of three letters.
                        pattern: ^[A-Z]{3}$
                        type: string
                      project:
                        description: Project is that step's. It is empty for the Workspace's
                          own, which no limit goes by.
                        type: string
                      totalCents:
                        description: TotalCents is the cost after the apply.
                        format: int64
                        type: integer
                      unpriced:
                        description: Unpriced counts the resources that the estimate
                          leaves out.
                        format: int32
                        type: integer
                    required:
                    - changeCents
                    - check
                    - currency
                    type: object
                  identity:
                    description: Identity must be that of the merged plan, for a review
                      to release it.
                    properties:
                      changes:
                        description: Changes is a keyed hash of the unmasked changes,
                          and of those outputs.
                        type: string
                      files:
                        description: Files covers the parts of the repository that
                          the plan depends on.
                        type: string
                      inputs:
                        description: Inputs covers the spec, the variables and the
                          versions of their sources, but for other Workspaces' outputs.
                        type: string
                    required:
                    - inputs
                    type: object
                  outputs:
                    description: Outputs are those that it changes.
                    items:
                      description: PlannedOutput is an output to which a plan gives
                        another value.
                      properties:
                        digest:
                          description: Digest changes when the value does. It is keyed
                            with a value kept in the state, so it cannot be guessed
                            from.
                          type: string
                        json:
                          description: JSON is true when the Secret holds the value
                            as JSON, and false when it is a string stored as it is.
                          type: boolean
                        name:
                          description: Name is the output's name, and its key in the
                            outputs Secret.
                          type: string
                        "null":
                          description: Null is true when the value is null. The Secret
                            then has no key for it.
                          type: boolean
                        removed:
                          description: Removed is true when the module no longer has
                            it.
                          type: boolean
                        sensitive:
                          description: Sensitive is true when the module marks the
                            output so, or it holds a secret that the run was given.
                          type: boolean
                        shape:
                          description: |-
                            Shape says which parts of a structured value are sets, lists and maps, since JSON does not. It holds no name
                            and no value.
                          type: string
                        unknown:
                          description: Unknown is true when the value, or a part of
                            it, is known only after the apply.
                          type: boolean
                      required:
                      - digest
                      - name
                      type: object
                    type: array
                  readablePlan:
                    description: ReadablePlan is the plan by resource.
                    properties:
                      chunks:
                        description: Chunks counts the Secrets or ConfigMaps.
                        format: int32
                        maximum: 512
                        minimum: 0
                        type: integer
                      digest:
                        description: Digest is the SHA-256 of the compressed bytes,
                          in hex.
                        type: string
                      name:
                        description: Name is the object's key in S3. Otherwise the
                          chunks are the objects <name>-0, <name>-1 and so on.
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
                  result:
                    description: Result is how a run with this plan would end. It
                      is empty for a plan that would go on to its apply.
                    type: string
                  summary:
                    description: Summary counts the plan's changes.
                    properties:
                      create:
                        description: Create counts new resources.
                        format: int32
                        type: integer
                      delete:
                        description: Delete counts resources destroyed.
                        format: int32
                        type: integer
                      digest:
                        description: Digest is the same for plans whose readable changes
                          are the same, but for old IDs and other computed values.
                        type: string
                      drifted:
                        description: Drifted counts the resources that were changed
                          outside the engine in a way that bears on the plan.
                        format: int32
                        type: integer
                      failedChecks:
                        description: FailedChecks counts the assertions of check blocks
                          that do not hold.
                        format: int32
                        type: integer
                      forget:
                        description: Forget counts resources dropped from the state
                          and left standing.
                        format: int32
                        type: integer
                      hasChanges:
                        description: HasChanges is true when applying the plan would
                          change resources, outputs or the state.
                        type: boolean
                      import:
                        description: Import counts resources adopted into the state.
                        format: int32
                        type: integer
                      invoke:
                        description: Invoke counts the actions that the apply runs.
                        format: int32
                        type: integer
                      leavesNothing:
                        description: LeavesNothing is true when the plan deletes or
                          forgets every resource, and makes none.
                        type: boolean
                      move:
                        description: Move counts resources that change their address.
                        format: int32
                        type: integer
                      outputs:
                        description: Outputs counts changed outputs.
                        format: int32
                        type: integer
                      replace:
                        description: Replace counts resources destroyed and made again.
                        format: int32
                        type: integer
                      update:
                        description: Update counts resources changed in place.
                        format: int32
                        type: integer
                      warnings:
                        description: Warnings counts the plan's other warnings, with
                          identical ones as one.
                        format: int32
                        type: integer
                    type: object
                  usedInputs:
                    description: UsedInputs stands in for the identity's inputs. It
                      leaves out the variables that the module does not declare.
                    type: string
                  violations:
                    description: Violations are what policies and checks found.
                    items:
                      description: Finding is what a policy, a check or a limit on
                        cost has to say of a plan. Its texts are users'.
                      properties:
                        action:
                          description: Action is Deny or Error, which block the plan;
                            Audit, which asks for approval; or Advisory.
                          type: string
                        existing:
                          description: Existing is true in a preview when the Workspace's
                            own latest checked plan had the finding too.
                          type: boolean
                        file:
                          description: File is a path from the repository's root.
                          type: string
                        line:
                          description: Line counts from 1 in that file.
                          format: int32
                          type: integer
                        message:
                          description: Message is its own message, or why it could
                            not be evaluated.
                          type: string
                        policy:
                          description: Policy is the name of the policy, of the check,
                            or of the Project that limits cost.
                          type: string
                        resource:
                          description: Resource is the address that it concerns.
                          type: string
                        rule:
                          description: Rule is the check's name for what it found.
                          type: string
                        source:
                          description: Source is Check or Cost. It is absent for a
                            policy.
                          type: string
                      required:
                      - message
                      - policy
                      type: object
                    type: array
                  warnings:
                    description: Warnings are faults that did not stop it.
                    items:
                      type: string
                    type: array
                  watch:
                    description: Watch says which paths it depends on.
                    properties:
                      contentDigest:
                        description: ContentDigest leaves out the paths that stand
                          only for names. It is set when there are any.
                        type: string
                      digest:
                        description: Digest covers the git objects at those paths.
                        type: string
                      paths:
                        description: Paths are files and folders, from the repository's
                          root. A slash at the end means only the names in a folder.
                        items:
                          type: string
                        type: array
                    required:
                    - digest
                    - paths
                    type: object
                required:
                - identity
                - summary
                type: object
              grounds:
                description: |-
                  Grounds covers the pull request, the Project and the Workspace as they were when its Run was last found to be
                  the right one. The Run gets a Job only while they are unchanged.
                type: string
              key:
                description: Key covers all that the plan is made from, but for the
                  base commit.
                type: string
              losses:
                description: Losses counts the runs in a row whose runner gave no
                  verdict.
                format: int32
                type: integer
              merged:
                description: Merged says what the Workspace did after the merge.
                properties:
                  approver:
                    description: Approver is who released it.
                    type: string
                  failures:
                    description: |-
                      Failures are the first and the latest of the runs that have failed or been denied since one last succeeded.
                      They stay when they are mended.
                    items:
                      description: RunFailure is kept of a run that failed or was
                        denied, since its Run may be pruned.
                      properties:
                        message:
                          description: Message has the masked error, and what an apply
                            had changed by then.
                          type: string
                        number:
                          description: Number is the run's.
                          format: int64
                          type: integer
                        result:
                          description: Result is Failed or Denied.
                          type: string
                      required:
                      - result
                      type: object
                    type: array
                  final:
                    description: Final is true when nothing more is expected.
                    type: boolean
                  frozen:
                    description: Frozen says what keeps its plan from applying.
                    type: string
                  held:
                    description: Held says what else keeps the Workspace from going
                      on, in the words of magos why.
                    type: string
                  mended:
                    description: Mended is true once a run has succeeded after them,
                      or the Workspace has gone.
                    type: boolean
                  message:
                    description: Message says more.
                    type: string
                  notReleased:
                    description: NotReleased says why no review released that plan,
                      and how it differs from the preview.
                    items:
                      type: string
                    type: array
                  release:
                    description: Release is the one run that the review is for. It
                      is stored before that run is released.
                    type: string
                  removed:
                    description: Removed is true when the Workspace has come to be
                      listed as removed.
                    type: boolean
                  result:
                    description: Result is how it ended.
                    type: string
                  runID:
                    description: RunID identifies the run that took the merge up.
                    type: string
                  seen:
                    description: Seen is the Workspace's resourceVersion when it was
                      last looked at.
                    type: string
                  stage:
                    description: Stage is that run's.
                    type: string
                  waiting:
                    description: Waiting is true while its plan waits for approval.
                    type: boolean
                type: object
              message:
                description: Message explains the reason and, where there is one,
                  the remedy.
                type: string
              noConsumers:
                description: NoConsumers is true when no Workspace uses its outputs,
                  so that no other preview depends on its plan.
                type: boolean
              number:
                description: Number counts its runs.
                format: int64
                type: integer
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
              removedOutputs:
                description: RemovedOutputs lists, in the same way, those that it
                  uses and that the merge removes.
                items:
                  type: string
                type: array
              runID:
                description: RunID identifies its Run, when it has one.
                type: string
              stateReads:
                description: StateReads are the states that its plans have read with
                  terraform_remote_state.
                items:
                  description: StateRead is a state that a module reads with terraform_remote_state.
                  properties:
                    outputs:
                      description: Outputs are the names that the module reads from
                        it, in order, or * for all.
                      items:
                        maxLength: 253
                        type: string
                      maxItems: 64
                      type: array
                    place:
                      description: Place is that of the state, as its own Workspace's
                        status has it.
                      pattern: ^[0-9a-f]{16}$
                      type: string
                    seen:
                      description: Seen is a fingerprint of those outputs, as their
                        Workspace last published them. Only a Workspace's status has
                        it.
                      type: string
                  required:
                  - place
                  type: object
                type: array
              upstream:
                description: Upstream lists the changed outputs that it uses, each
                  as workspace.output.
                items:
                  type: string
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
    selectableFields:
    - jsonPath: .status.reason
    served: true
    storage: true
    subresources:
      status: {}

---
# magosproject.io_projects.yaml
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
              cost:
                description: Cost asks for approval of a plan that costs much.
                properties:
                  approveAbove:
                    description: |-
                      ApproveAbove has a plan wait for approval if it adds more than this to the monthly cost, in the currency of the
                      Project's infracost check, or if that check gives no cost.
                    format: int64
                    maximum: 1000000000
                    minimum: 0
                    type: integer
                required:
                - approveAbove
                type: object
              defaults:
                description: Defaults are settings for the members, whose own win
                  key by key. Editing them starts no run.
                properties:
                  apply:
                    description: Apply holds settings for the apply Job alone.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations are put on this Job's pod, and win
                          over spec.annotations.
                        type: object
                      serviceAccountName:
                        description: ServiceAccountName is this Job's account, in
                          place of spec.serviceAccountName.
                        maxLength: 253
                        pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                        type: string
                      timeoutSeconds:
                        description: TimeoutSeconds is how long the Job may run before
                          the engine is asked to stop. It defaults to 86400.
                        format: int64
                        minimum: 1
                        type: integer
                    type: object
                  plan:
                    description: Plan holds settings for the plan Job alone.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations are put on this Job's pod, and win
                          over spec.annotations.
                        type: object
                      serviceAccountName:
                        description: ServiceAccountName is this Job's account, in
                          place of spec.serviceAccountName.
                        maxLength: 253
                        pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                        type: string
                      timeoutSeconds:
                        description: TimeoutSeconds is how long the Job may run before
                          the engine is asked to stop. It defaults to 86400.
                        format: int64
                        minimum: 1
                        type: integer
                    type: object
                  pod:
                    description: Pod overrides parts of both runner pods.
                    properties:
                      affinity:
                        description: Affinity holds the pod's scheduling rules.
                        properties:
                          nodeAffinity:
                            description: Describes node affinity scheduling rules
                              for the pod.
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  The scheduler will prefer to schedule pods to nodes that satisfy
                                  the affinity expressions specified by this field, but it may choose
                                  a node that violates one or more of the expressions. The node that is
                                  most preferred is the one with the greatest sum of weights, i.e.
                                  for each node that meets all of the scheduling requirements (resource
                                  request, requiredDuringScheduling affinity expressions, etc.),
                                  compute a sum by iterating through the elements of this field and adding
                                  "weight" to the sum if the node matches the corresponding matchExpressions; the
                                  node(s) with the highest sum are the most preferred.
                                items:
                                  description: |-
                                    An empty preferred scheduling term matches all objects with implicit weight 0
                                    (i.e. it's a no-op). A null preferred scheduling term matches no objects (i.e. is also a no-op).
                                  properties:
                                    preference:
                                      description: A node selector term, associated
                                        with the corresponding weight.
                                      properties:
                                        matchExpressions:
                                          description: A list of node selector requirements
                                            by node's labels.
                                          items:
                                            description: |-
                                              A node selector requirement is a selector that contains values, a key, and an operator
                                              that relates the key and values.
                                            properties:
                                              key:
                                                description: The label key that the
                                                  selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  Represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                                type: string
                                              values:
                                                description: |-
                                                  An array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. If the operator is Gt or Lt, the values
                                                  array must have a single element, which will be interpreted as an integer.
                                                  This array is replaced during a strategic merge patch.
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
                                        matchFields:
                                          description: A list of node selector requirements
                                            by node's fields.
                                          items:
                                            description: |-
                                              A node selector requirement is a selector that contains values, a key, and an operator
                                              that relates the key and values.
                                            properties:
                                              key:
                                                description: The label key that the
                                                  selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  Represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                                type: string
                                              values:
                                                description: |-
                                                  An array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. If the operator is Gt or Lt, the values
                                                  array must have a single element, which will be interpreted as an integer.
                                                  This array is replaced during a strategic merge patch.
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
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    weight:
                                      description: Weight associated with matching
                                        the corresponding nodeSelectorTerm, in the
                                        range 1-100.
                                      format: int32
                                      type: integer
                                  required:
                                  - preference
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  If the affinity requirements specified by this field are not met at
                                  scheduling time, the pod will not be scheduled onto the node.
                                  If the affinity requirements specified by this field cease to be met
                                  at some point during pod execution (e.g. due to an update), the system
                                  may or may not try to eventually evict the pod from its node.
                                properties:
                                  nodeSelectorTerms:
                                    description: Required. A list of node selector
                                      terms. The terms are ORed.
                                    items:
                                      description: |-
                                        A null or empty node selector term matches no objects. The requirements of
                                        them are ANDed.
                                        The TopologySelectorTerm type implements a subset of the NodeSelectorTerm.
                                      properties:
                                        matchExpressions:
                                          description: A list of node selector requirements
                                            by node's labels.
                                          items:
                                            description: |-
                                              A node selector requirement is a selector that contains values, a key, and an operator
                                              that relates the key and values.
                                            properties:
                                              key:
                                                description: The label key that the
                                                  selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  Represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                                type: string
                                              values:
                                                description: |-
                                                  An array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. If the operator is Gt or Lt, the values
                                                  array must have a single element, which will be interpreted as an integer.
                                                  This array is replaced during a strategic merge patch.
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
                                        matchFields:
                                          description: A list of node selector requirements
                                            by node's fields.
                                          items:
                                            description: |-
                                              A node selector requirement is a selector that contains values, a key, and an operator
                                              that relates the key and values.
                                            properties:
                                              key:
                                                description: The label key that the
                                                  selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  Represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                                type: string
                                              values:
                                                description: |-
                                                  An array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. If the operator is Gt or Lt, the values
                                                  array must have a single element, which will be interpreted as an integer.
                                                  This array is replaced during a strategic merge patch.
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
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - nodeSelectorTerms
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                          podAffinity:
                            description: Describes pod affinity scheduling rules (e.g.
                              co-locate this pod in the same node, zone, etc. as some
                              other pod(s)).
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  The scheduler will prefer to schedule pods to nodes that satisfy
                                  the affinity expressions specified by this field, but it may choose
                                  a node that violates one or more of the expressions. The node that is
                                  most preferred is the one with the greatest sum of weights, i.e.
                                  for each node that meets all of the scheduling requirements (resource
                                  request, requiredDuringScheduling affinity expressions, etc.),
                                  compute a sum by iterating through the elements of this field and adding
                                  "weight" to the sum if the node has pods which matches the corresponding podAffinityTerm; the
                                  node(s) with the highest sum are the most preferred.
                                items:
                                  description: The weights of all of the matched WeightedPodAffinityTerm
                                    fields are added per-node to find the most preferred
                                    node(s)
                                  properties:
                                    podAffinityTerm:
                                      description: Required. A pod affinity term,
                                        associated with the corresponding weight.
                                      properties:
                                        labelSelector:
                                          description: |-
                                            A label query over a set of resources, in this case pods.
                                            If it's null, this PodAffinityTerm matches with no Pods.
                                          properties:
                                            matchExpressions:
                                              description: matchExpressions is a list
                                                of label selector requirements. The
                                                requirements are ANDed.
                                              items:
                                                description: |-
                                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                                  relates the key and values.
                                                properties:
                                                  key:
                                                    description: key is the label
                                                      key that the selector applies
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
                                        matchLabelKeys:
                                          description: |-
                                            MatchLabelKeys is a set of pod label keys to select which pods will
                                            be taken into consideration. The keys are used to lookup values from the
                                            incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                            to select the group of existing pods which pods will be taken into consideration
                                            for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                            pod labels will be ignored. The default value is empty.
                                            The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                            Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          description: |-
                                            MismatchLabelKeys is a set of pod label keys to select which pods will
                                            be taken into consideration. The keys are used to lookup values from the
                                            incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                            to select the group of existing pods which pods will be taken into consideration
                                            for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                            pod labels will be ignored. The default value is empty.
                                            The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                            Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          description: |-
                                            A label query over the set of namespaces that the term applies to.
                                            The term is applied to the union of the namespaces selected by this field
                                            and the ones listed in the namespaces field.
                                            null selector and null or empty namespaces list means "this pod's namespace".
                                            An empty selector ({}) matches all namespaces.
                                          properties:
                                            matchExpressions:
                                              description: matchExpressions is a list
                                                of label selector requirements. The
                                                requirements are ANDed.
                                              items:
                                                description: |-
                                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                                  relates the key and values.
                                                properties:
                                                  key:
                                                    description: key is the label
                                                      key that the selector applies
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
                                        namespaces:
                                          description: |-
                                            namespaces specifies a static list of namespace names that the term applies to.
                                            The term is applied to the union of the namespaces listed in this field
                                            and the ones selected by namespaceSelector.
                                            null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          description: |-
                                            This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                            the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                            whose value of the label with key topologyKey matches that of any node on which any of the
                                            selected pods is running.
                                            Empty topologyKey is not allowed.
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    weight:
                                      description: |-
                                        weight associated with matching the corresponding podAffinityTerm,
                                        in the range 1-100.
                                      format: int32
                                      type: integer
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  If the affinity requirements specified by this field are not met at
                                  scheduling time, the pod will not be scheduled onto the node.
                                  If the affinity requirements specified by this field cease to be met
                                  at some point during pod execution (e.g. due to a pod label update), the
                                  system may or may not try to eventually evict the pod from its node.
                                  When there are multiple elements, the lists of nodes corresponding to each
                                  podAffinityTerm are intersected, i.e. all terms must be satisfied.
                                items:
                                  description: |-
                                    Defines a set of pods (namely those matching the labelSelector
                                    relative to the given namespace(s)) that this pod should be
                                    co-located (affinity) or not co-located (anti-affinity) with,
                                    where co-located is defined as running on a node whose value of
                                    the label with key <topologyKey> matches that of any node on which
                                    a pod of the set of pods is running
                                  properties:
                                    labelSelector:
                                      description: |-
                                        A label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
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
                                    matchLabelKeys:
                                      description: |-
                                        MatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                        Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        MismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                        Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        A label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                        null selector and null or empty namespaces list means "this pod's namespace".
                                        An empty selector ({}) matches all namespaces.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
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
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                        null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label with key topologyKey matches that of any node on which any of the
                                        selected pods is running.
                                        Empty topologyKey is not allowed.
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          podAntiAffinity:
                            description: Describes pod anti-affinity scheduling rules
                              (e.g. avoid putting this pod in the same node, zone,
                              etc. as some other pod(s)).
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  The scheduler will prefer to schedule pods to nodes that satisfy
                                  the anti-affinity expressions specified by this field, but it may choose
                                  a node that violates one or more of the expressions. The node that is
                                  most preferred is the one with the greatest sum of weights, i.e.
                                  for each node that meets all of the scheduling requirements (resource
                                  request, requiredDuringScheduling anti-affinity expressions, etc.),
                                  compute a sum by iterating through the elements of this field and subtracting
                                  "weight" from the sum if the node has pods which matches the corresponding podAffinityTerm; the
                                  node(s) with the highest sum are the most preferred.
                                items:
                                  description: The weights of all of the matched WeightedPodAffinityTerm
                                    fields are added per-node to find the most preferred
                                    node(s)
                                  properties:
                                    podAffinityTerm:
                                      description: Required. A pod affinity term,
                                        associated with the corresponding weight.
                                      properties:
                                        labelSelector:
                                          description: |-
                                            A label query over a set of resources, in this case pods.
                                            If it's null, this PodAffinityTerm matches with no Pods.
                                          properties:
                                            matchExpressions:
                                              description: matchExpressions is a list
                                                of label selector requirements. The
                                                requirements are ANDed.
                                              items:
                                                description: |-
                                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                                  relates the key and values.
                                                properties:
                                                  key:
                                                    description: key is the label
                                                      key that the selector applies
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
                                        matchLabelKeys:
                                          description: |-
                                            MatchLabelKeys is a set of pod label keys to select which pods will
                                            be taken into consideration. The keys are used to lookup values from the
                                            incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                            to select the group of existing pods which pods will be taken into consideration
                                            for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                            pod labels will be ignored. The default value is empty.
                                            The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                            Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          description: |-
                                            MismatchLabelKeys is a set of pod label keys to select which pods will
                                            be taken into consideration. The keys are used to lookup values from the
                                            incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                            to select the group of existing pods which pods will be taken into consideration
                                            for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                            pod labels will be ignored. The default value is empty.
                                            The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                            Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          description: |-
                                            A label query over the set of namespaces that the term applies to.
                                            The term is applied to the union of the namespaces selected by this field
                                            and the ones listed in the namespaces field.
                                            null selector and null or empty namespaces list means "this pod's namespace".
                                            An empty selector ({}) matches all namespaces.
                                          properties:
                                            matchExpressions:
                                              description: matchExpressions is a list
                                                of label selector requirements. The
                                                requirements are ANDed.
                                              items:
                                                description: |-
                                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                                  relates the key and values.
                                                properties:
                                                  key:
                                                    description: key is the label
                                                      key that the selector applies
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
                                        namespaces:
                                          description: |-
                                            namespaces specifies a static list of namespace names that the term applies to.
                                            The term is applied to the union of the namespaces listed in this field
                                            and the ones selected by namespaceSelector.
                                            null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          description: |-
                                            This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                            the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                            whose value of the label with key topologyKey matches that of any node on which any of the
                                            selected pods is running.
                                            Empty topologyKey is not allowed.
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    weight:
                                      description: |-
                                        weight associated with matching the corresponding podAffinityTerm,
                                        in the range 1-100.
                                      format: int32
                                      type: integer
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  If the anti-affinity requirements specified by this field are not met at
                                  scheduling time, the pod will not be scheduled onto the node.
                                  If the anti-affinity requirements specified by this field cease to be met
                                  at some point during pod execution (e.g. due to a pod label update), the
                                  system may or may not try to eventually evict the pod from its node.
                                  When there are multiple elements, the lists of nodes corresponding to each
                                  podAffinityTerm are intersected, i.e. all terms must be satisfied.
                                items:
                                  description: |-
                                    Defines a set of pods (namely those matching the labelSelector
                                    relative to the given namespace(s)) that this pod should be
                                    co-located (affinity) or not co-located (anti-affinity) with,
                                    where co-located is defined as running on a node whose value of
                                    the label with key <topologyKey> matches that of any node on which
                                    a pod of the set of pods is running
                                  properties:
                                    labelSelector:
                                      description: |-
                                        A label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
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
                                    matchLabelKeys:
                                      description: |-
                                        MatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                        Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        MismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                        Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        A label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                        null selector and null or empty namespaces list means "this pod's namespace".
                                        An empty selector ({}) matches all namespaces.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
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
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                        null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label with key topologyKey matches that of any node on which any of the
                                        selected pods is running.
                                        Empty topologyKey is not allowed.
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                        type: object
                      env:
                        description: Env is added to the engine's environment. Names
                          that begin with MAGOS_ are reserved.
                        items:
                          description: EnvVar represents an environment variable present
                            in a Container.
                          properties:
                            name:
                              description: |-
                                Name of the environment variable.
                                May consist of any printable ASCII characters except '='.
                              type: string
                            value:
                              description: |-
                                Variable references $(VAR_NAME) are expanded
                                using the previously defined environment variables in the container and
                                any service environment variables. If a variable cannot be resolved,
                                the reference in the input string will be unchanged. Double $$ are reduced
                                to a single $, which allows for escaping the $(VAR_NAME) syntax: i.e.
                                "$$(VAR_NAME)" will produce the string literal "$(VAR_NAME)".
                                Escaped references will never be expanded, regardless of whether the variable
                                exists or not.
                                Defaults to "".
                              type: string
                            valueFrom:
                              description: Source for the environment variable's value.
                                Cannot be used if value is not empty.
                              properties:
                                configMapKeyRef:
                                  description: Selects a key of a ConfigMap.
                                  properties:
                                    key:
                                      description: The key to select.
                                      type: string
                                    name:
                                      default: ""
                                      description: |-
                                        Name of the referent.
                                        This field is effectively required, but due to backwards compatibility is
                                        allowed to be empty. Instances of this type with an empty value here are
                                        almost certainly wrong.
                                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                      type: string
                                    optional:
                                      description: Specify whether the ConfigMap or
                                        its key must be defined
                                      type: boolean
                                  required:
                                  - key
                                  type: object
                                  x-kubernetes-map-type: atomic
                                fieldRef:
                                  description: |-
                                    Selects a field of the pod: supports metadata.name, metadata.namespace, `metadata.labels['<KEY>']`, `metadata.annotations['<KEY>']`,
                                    spec.nodeName, spec.serviceAccountName, status.hostIP, status.podIP, status.podIPs.
                                  properties:
                                    apiVersion:
                                      description: Version of the schema the FieldPath
                                        is written in terms of, defaults to "v1".
                                      type: string
                                    fieldPath:
                                      description: Path of the field to select in
                                        the specified API version.
                                      type: string
                                  required:
                                  - fieldPath
                                  type: object
                                  x-kubernetes-map-type: atomic
                                fileKeyRef:
                                  description: |-
                                    FileKeyRef selects a key of the env file.
                                    Requires the EnvFiles feature gate to be enabled.
                                  properties:
                                    key:
                                      description: |-
                                        The key within the env file. An invalid key will prevent the pod from starting.
                                        The keys defined within a source may consist of any printable ASCII characters except '='.
                                        During Alpha stage of the EnvFiles feature gate, the key size is limited to 128 characters.
                                      type: string
                                    optional:
                                      default: false
                                      description: |-
                                        Specify whether the file or its key must be defined. If the file or key
                                        does not exist, then the env var is not published.
                                        If optional is set to true and the specified key does not exist,
                                        the environment variable will not be set in the Pod's containers.

                                        If optional is set to false and the specified key does not exist,
                                        an error will be returned during Pod creation.
                                      type: boolean
                                    path:
                                      description: |-
                                        The path within the volume from which to select the file.
                                        Must be relative and may not contain the '..' path or start with '..'.
                                      type: string
                                    volumeName:
                                      description: The name of the volume mount containing
                                        the env file.
                                      type: string
                                  required:
                                  - key
                                  - path
                                  - volumeName
                                  type: object
                                  x-kubernetes-map-type: atomic
                                resourceFieldRef:
                                  description: |-
                                    Selects a resource of the container: only resources limits and requests
                                    (limits.cpu, limits.memory, limits.ephemeral-storage, requests.cpu, requests.memory and requests.ephemeral-storage) are currently supported.
                                  properties:
                                    containerName:
                                      description: 'Container name: required for volumes,
                                        optional for env vars'
                                      type: string
                                    divisor:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      description: Specifies the output format of
                                        the exposed resources, defaults to "1"
                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                      x-kubernetes-int-or-string: true
                                    resource:
                                      description: 'Required: resource to select'
                                      type: string
                                  required:
                                  - resource
                                  type: object
                                  x-kubernetes-map-type: atomic
                                secretKeyRef:
                                  description: Selects a key of a secret in the pod's
                                    namespace
                                  properties:
                                    key:
                                      description: The key of the secret to select
                                        from.  Must be a valid secret key.
                                      type: string
                                    name:
                                      default: ""
                                      description: |-
                                        Name of the referent.
                                        This field is effectively required, but due to backwards compatibility is
                                        allowed to be empty. Instances of this type with an empty value here are
                                        almost certainly wrong.
                                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                      type: string
                                    optional:
                                      description: Specify whether the Secret or its
                                        key must be defined
                                      type: boolean
                                  required:
                                  - key
                                  type: object
                                  x-kubernetes-map-type: atomic
                              type: object
                          required:
                          - name
                          type: object
                        type: array
                      envFrom:
                        description: EnvFrom adds whole Secrets and ConfigMaps to
                          the engine's environment.
                        items:
                          description: EnvFromSource represents the source of a set
                            of ConfigMaps or Secrets
                          properties:
                            configMapRef:
                              description: The ConfigMap to select from
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    Name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                                optional:
                                  description: Specify whether the ConfigMap must
                                    be defined
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                            prefix:
                              description: |-
                                Optional text to prepend to the name of each environment variable.
                                May consist of any printable ASCII characters except '='.
                              type: string
                            secretRef:
                              description: The Secret to select from
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    Name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                                optional:
                                  description: Specify whether the Secret must be
                                    defined
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                        type: array
                      image:
                        description: Image replaces the runner image. Build it from
                          the runner image.
                        type: string
                      imagePullSecrets:
                        description: ImagePullSecrets are used to pull the image.
                        items:
                          description: |-
                            LocalObjectReference contains enough information to let you locate the
                            referenced object inside the same namespace.
                          properties:
                            name:
                              default: ""
                              description: |-
                                Name of the referent.
                                This field is effectively required, but due to backwards compatibility is
                                allowed to be empty. Instances of this type with an empty value here are
                                almost certainly wrong.
                                More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        type: array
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
                      priorityClassName:
                        description: PriorityClassName is the pod's priority class.
                        type: string
                      resources:
                        description: Resources are the runner container's requests
                          and limits.
                        properties:
                          claims:
                            description: |-
                              Claims lists the names of resources, defined in spec.resourceClaims,
                              that are used by this container.

                              This field depends on the
                              DynamicResourceAllocation feature gate.

                              This field is immutable. It can only be set for containers.
                            items:
                              description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                              properties:
                                name:
                                  description: |-
                                    Name must match the name of one entry in pod.spec.resourceClaims of
                                    the Pod where this field is used. It makes that resource available
                                    inside a container.
                                  type: string
                                request:
                                  description: |-
                                    Request is the name chosen for a request in the referenced claim.
                                    If empty, everything from the claim is made available, otherwise
                                    only the result of this request.
                                  type: string
                              required:
                              - name
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                          limits:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            description: |-
                              Limits describes the maximum amount of compute resources allowed.
                              More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                            type: object
                          requests:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            description: |-
                              Requests describes the minimum amount of compute resources required.
                              If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                              otherwise to an implementation-defined value. Requests cannot exceed Limits.
                              More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                            type: object
                        type: object
                      terminationGracePeriodSeconds:
                        description: TerminationGracePeriodSeconds is how long an
                          interrupted engine has to save its state and free its lock.
                        format: int64
                        minimum: 1
                        type: integer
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
                      volumeMounts:
                        description: VolumeMounts are added to the runner container.
                        items:
                          description: VolumeMount describes a mounting of a Volume
                            within a container.
                          properties:
                            mountPath:
                              description: |-
                                Path within the container at which the volume should be mounted.  Must
                                not contain ':'.
                              type: string
                            mountPropagation:
                              description: |-
                                mountPropagation determines how mounts are propagated from the host
                                to container and the other way around.
                                When not set, MountPropagationNone is used.
                                This field is beta in 1.10.
                                When RecursiveReadOnly is set to IfPossible or to Enabled, MountPropagation must be None or unspecified
                                (which defaults to None).
                              type: string
                            name:
                              description: This must match the Name of a Volume.
                              type: string
                            readOnly:
                              description: |-
                                Mounted read-only if true, read-write otherwise (false or unspecified).
                                Defaults to false.
                              type: boolean
                            recursiveReadOnly:
                              description: |-
                                RecursiveReadOnly specifies whether read-only mounts should be handled
                                recursively.

                                If ReadOnly is false, this field has no meaning and must be unspecified.

                                If ReadOnly is true, and this field is set to Disabled, the mount is not made
                                recursively read-only.  If this field is set to IfPossible, the mount is made
                                recursively read-only, if it is supported by the container runtime.  If this
                                field is set to Enabled, the mount is made recursively read-only if it is
                                supported by the container runtime, otherwise the pod will not be started and
                                an error will be generated to indicate the reason.

                                If this field is set to IfPossible or Enabled, MountPropagation must be set to
                                None (or be unspecified, which defaults to None).

                                If this field is not specified, it is treated as an equivalent of Disabled.
                              type: string
                            subPath:
                              description: |-
                                Path within the volume from which the container's volume should be mounted.
                                Defaults to "" (volume's root).
                              type: string
                            subPathExpr:
                              description: |-
                                Expanded path within the volume from which the container's volume should be mounted.
                                Behaves similarly to SubPath but environment variable references $(VAR_NAME) are expanded using the container's environment.
                                Defaults to "" (volume's root).
                                SubPathExpr and SubPath are mutually exclusive.
                              type: string
                          required:
                          - mountPath
                          - name
                          type: object
                        type: array
                      volumes:
                        description: Volumes are added to the pod.
                        items:
                          description: Volume represents a named volume in a pod that
                            may be accessed by any container in the pod.
                          properties:
                            awsElasticBlockStore:
                              description: |-
                                awsElasticBlockStore represents an AWS Disk resource that is attached to a
                                kubelet's host machine and then exposed to the pod.
                                Deprecated: AWSElasticBlockStore is deprecated. All operations for the in-tree
                                awsElasticBlockStore type are redirected to the ebs.csi.aws.com CSI driver.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#awselasticblockstore
                              properties:
                                fsType:
                                  description: |-
                                    fsType is the filesystem type of the volume that you want to mount.
                                    Tip: Ensure that the filesystem type is supported by the host operating system.
                                    Examples: "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#awselasticblockstore
                                  type: string
                                partition:
                                  description: |-
                                    partition is the partition in the volume that you want to mount.
                                    If omitted, the default is to mount by volume name.
                                    Examples: For volume /dev/sda1, you specify the partition as "1".
                                    Similarly, the volume partition for /dev/sda is "0" (or you can leave the property empty).
                                  format: int32
                                  type: integer
                                readOnly:
                                  description: |-
                                    readOnly value true will force the readOnly setting in VolumeMounts.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#awselasticblockstore
                                  type: boolean
                                volumeID:
                                  description: |-
                                    volumeID is unique ID of the persistent disk resource in AWS (Amazon EBS volume).
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#awselasticblockstore
                                  type: string
                              required:
                              - volumeID
                              type: object
                            azureDisk:
                              description: |-
                                azureDisk represents an Azure Data Disk mount on the host and bind mount to the pod.
                                Deprecated: AzureDisk is deprecated. All operations for the in-tree azureDisk type
                                are redirected to the disk.csi.azure.com CSI driver.
                              properties:
                                cachingMode:
                                  description: 'cachingMode is the Host Caching mode:
                                    None, Read Only, Read Write.'
                                  type: string
                                diskName:
                                  description: diskName is the Name of the data disk
                                    in the blob storage
                                  type: string
                                diskURI:
                                  description: diskURI is the URI of data disk in
                                    the blob storage
                                  type: string
                                fsType:
                                  default: ext4
                                  description: |-
                                    fsType is Filesystem type to mount.
                                    Must be a filesystem type supported by the host operating system.
                                    Ex. "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                  type: string
                                kind:
                                  description: 'kind expected values are Shared: multiple
                                    blob disks per storage account  Dedicated: single
                                    blob disk per storage account  Managed: azure
                                    managed data disk (only in managed availability
                                    set). defaults to shared'
                                  type: string
                                readOnly:
                                  default: false
                                  description: |-
                                    readOnly Defaults to false (read/write). ReadOnly here will force
                                    the ReadOnly setting in VolumeMounts.
                                  type: boolean
                              required:
                              - diskName
                              - diskURI
                              type: object
                            azureFile:
                              description: |-
                                azureFile represents an Azure File Service mount on the host and bind mount to the pod.
                                Deprecated: AzureFile is deprecated. All operations for the in-tree azureFile type
                                are redirected to the file.csi.azure.com CSI driver.
                              properties:
                                readOnly:
                                  description: |-
                                    readOnly defaults to false (read/write). ReadOnly here will force
                                    the ReadOnly setting in VolumeMounts.
                                  type: boolean
                                secretName:
                                  description: secretName is the  name of secret that
                                    contains Azure Storage Account Name and Key
                                  type: string
                                shareName:
                                  description: shareName is the azure share Name
                                  type: string
                              required:
                              - secretName
                              - shareName
                              type: object
                            cephfs:
                              description: |-
                                cephFS represents a Ceph FS mount on the host that shares a pod's lifetime.
                                Deprecated: CephFS is deprecated and the in-tree cephfs type is no longer supported.
                              properties:
                                monitors:
                                  description: |-
                                    monitors is Required: Monitors is a collection of Ceph monitors
                                    More info: https://examples.k8s.io/volumes/cephfs/README.md#how-to-use-it
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  description: 'path is Optional: Used as the mounted
                                    root, rather than the full Ceph tree, default
                                    is /'
                                  type: string
                                readOnly:
                                  description: |-
                                    readOnly is Optional: Defaults to false (read/write). ReadOnly here will force
                                    the ReadOnly setting in VolumeMounts.
                                    More info: https://examples.k8s.io/volumes/cephfs/README.md#how-to-use-it
                                  type: boolean
                                secretFile:
                                  description: |-
                                    secretFile is Optional: SecretFile is the path to key ring for User, default is /etc/ceph/user.secret
                                    More info: https://examples.k8s.io/volumes/cephfs/README.md#how-to-use-it
                                  type: string
                                secretRef:
                                  description: |-
                                    secretRef is Optional: SecretRef is reference to the authentication secret for User, default is empty.
                                    More info: https://examples.k8s.io/volumes/cephfs/README.md#how-to-use-it
                                  properties:
                                    name:
                                      default: ""
                                      description: |-
                                        Name of the referent.
                                        This field is effectively required, but due to backwards compatibility is
                                        allowed to be empty. Instances of this type with an empty value here are
                                        almost certainly wrong.
                                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                user:
                                  description: |-
                                    user is optional: User is the rados user name, default is admin
                                    More info: https://examples.k8s.io/volumes/cephfs/README.md#how-to-use-it
                                  type: string
                              required:
                              - monitors
                              type: object
                            cinder:
                              description: |-
                                cinder represents a cinder volume attached and mounted on kubelets host machine.
                                Deprecated: Cinder is deprecated. All operations for the in-tree cinder type
                                are redirected to the cinder.csi.openstack.org CSI driver.
                                More info: https://examples.k8s.io/mysql-cinder-pd/README.md
                              properties:
                                fsType:
                                  description: |-
                                    fsType is the filesystem type to mount.
                                    Must be a filesystem type supported by the host operating system.
                                    Examples: "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                    More info: https://examples.k8s.io/mysql-cinder-pd/README.md
                                  type: string
                                readOnly:
                                  description: |-
                                    readOnly defaults to false (read/write). ReadOnly here will force
                                    the ReadOnly setting in VolumeMounts.
                                    More info: https://examples.k8s.io/mysql-cinder-pd/README.md
                                  type: boolean
                                secretRef:
                                  description: |-
                                    secretRef is optional: points to a secret object containing parameters used to connect
                                    to OpenStack.
                                  properties:
                                    name:
                                      default: ""
                                      description: |-
                                        Name of the referent.
                                        This field is effectively required, but due to backwards compatibility is
                                        allowed to be empty. Instances of this type with an empty value here are
                                        almost certainly wrong.
                                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                volumeID:
                                  description: |-
                                    volumeID used to identify the volume in cinder.
                                    More info: https://examples.k8s.io/mysql-cinder-pd/README.md
                                  type: string
                              required:
                              - volumeID
                              type: object
                            configMap:
                              description: configMap represents a configMap that should
                                populate this volume
                              properties:
                                defaultMode:
                                  description: |-
                                    defaultMode is optional: mode bits used to set permissions on created files by default.
                                    Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                    YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                    Defaults to 0644.
                                    Directories within the path are not affected by this setting.
                                    This might be in conflict with other options that affect the file
                                    mode, like fsGroup, and the result can be other mode bits set.
                                  format: int32
                                  type: integer
                                items:
                                  description: |-
                                    items if unspecified, each key-value pair in the Data field of the referenced
                                    ConfigMap will be projected into the volume as a file whose name is the
                                    key and content is the value. If specified, the listed keys will be
                                    projected into the specified paths, and unlisted keys will not be
                                    present. If a key is specified which is not present in the ConfigMap,
                                    the volume setup will error unless it is marked optional. Paths must be
                                    relative and may not contain the '..' path or start with '..'.
                                  items:
                                    description: Maps a string key to a path within
                                      a volume.
                                    properties:
                                      key:
                                        description: key is the key to project.
                                        type: string
                                      mode:
                                        description: |-
                                          mode is Optional: mode bits used to set permissions on this file.
                                          Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                          YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                          If not specified, the volume defaultMode will be used.
                                          This might be in conflict with other options that affect the file
                                          mode, like fsGroup, and the result can be other mode bits set.
                                        format: int32
                                        type: integer
                                      path:
                                        description: |-
                                          path is the relative path of the file to map the key to.
                                          May not be an absolute path.
                                          May not contain the path element '..'.
                                          May not start with the string '..'.
                                        type: string
                                    required:
                                    - key
                                    - path
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                name:
                                  default: ""
                                  description: |-
                                    Name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                                optional:
                                  description: optional specify whether the ConfigMap
                                    or its keys must be defined
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                            csi:
                              description: csi (Container Storage Interface) represents
                                ephemeral storage that is handled by certain external
                                CSI drivers.
                              properties:
                                driver:
                                  description: |-
                                    driver is the name of the CSI driver that handles this volume.
                                    Consult with your admin for the correct name as registered in the cluster.
                                  type: string
                                fsType:
                                  description: |-
                                    fsType to mount. Ex. "ext4", "xfs", "ntfs".
                                    If not provided, the empty value is passed to the associated CSI driver
                                    which will determine the default filesystem to apply.
                                  type: string
                                nodePublishSecretRef:
                                  description: |-
                                    nodePublishSecretRef is a reference to the secret object containing
                                    sensitive information to pass to the CSI driver to complete the CSI
                                    NodePublishVolume and NodeUnpublishVolume calls.
                                    This field is optional, and  may be empty if no secret is required. If the
                                    secret object contains more than one secret, all secret references are passed.
                                  properties:
                                    name:
                                      default: ""
                                      description: |-
                                        Name of the referent.
                                        This field is effectively required, but due to backwards compatibility is
                                        allowed to be empty. Instances of this type with an empty value here are
                                        almost certainly wrong.
                                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                readOnly:
                                  description: |-
                                    readOnly specifies a read-only configuration for the volume.
                                    Defaults to false (read/write).
                                  type: boolean
                                volumeAttributes:
                                  additionalProperties:
                                    type: string
                                  description: |-
                                    volumeAttributes stores driver-specific properties that are passed to the CSI
                                    driver. Consult your driver's documentation for supported values.
                                  type: object
                              required:
                              - driver
                              type: object
                            downwardAPI:
                              description: downwardAPI represents downward API about
                                the pod that should populate this volume
                              properties:
                                defaultMode:
                                  description: |-
                                    Optional: mode bits to use on created files by default. Must be a
                                    Optional: mode bits used to set permissions on created files by default.
                                    Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                    YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                    Defaults to 0644.
                                    Directories within the path are not affected by this setting.
                                    This might be in conflict with other options that affect the file
                                    mode, like fsGroup, and the result can be other mode bits set.
                                  format: int32
                                  type: integer
                                items:
                                  description: Items is a list of downward API volume
                                    file
                                  items:
                                    description: DownwardAPIVolumeFile represents
                                      information to create the file containing the
                                      pod field
                                    properties:
                                      fieldRef:
                                        description: 'Required: Selects a field of
                                          the pod: only annotations, labels, name,
                                          namespace and uid are supported.'
                                        properties:
                                          apiVersion:
                                            description: Version of the schema the
                                              FieldPath is written in terms of, defaults
                                              to "v1".
                                            type: string
                                          fieldPath:
                                            description: Path of the field to select
                                              in the specified API version.
                                            type: string
                                        required:
                                        - fieldPath
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      mode:
                                        description: |-
                                          Optional: mode bits used to set permissions on this file, must be an octal value
                                          between 0000 and 0777 or a decimal value between 0 and 511.
                                          YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                          If not specified, the volume defaultMode will be used.
                                          This might be in conflict with other options that affect the file
                                          mode, like fsGroup, and the result can be other mode bits set.
                                        format: int32
                                        type: integer
                                      path:
                                        description: 'Required: Path is  the relative
                                          path name of the file to be created. Must
                                          not be absolute or contain the ''..'' path.
                                          Must be utf-8 encoded. The first item of
                                          the relative path must not start with ''..'''
                                        type: string
                                      resourceFieldRef:
                                        description: |-
                                          Selects a resource of the container: only resources limits and requests
                                          (limits.cpu, limits.memory, requests.cpu and requests.memory) are currently supported.
                                        properties:
                                          containerName:
                                            description: 'Container name: required
                                              for volumes, optional for env vars'
                                            type: string
                                          divisor:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            description: Specifies the output format
                                              of the exposed resources, defaults to
                                              "1"
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          resource:
                                            description: 'Required: resource to select'
                                            type: string
                                        required:
                                        - resource
                                        type: object
                                        x-kubernetes-map-type: atomic
                                    required:
                                    - path
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            emptyDir:
                              description: |-
                                emptyDir represents a temporary directory that shares a pod's lifetime.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                              properties:
                                medium:
                                  description: |-
                                    medium represents what type of storage medium should back this directory.
                                    The default is "" which means to use the node's default medium.
                                    Must be an empty string (default) or Memory.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                                  type: string
                                sizeLimit:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: |-
                                    sizeLimit is the total amount of local storage required for this EmptyDir volume.
                                    The size limit is also applicable for memory medium.
                                    The maximum usage on memory medium EmptyDir would be the minimum value between
                                    the SizeLimit specified here and the sum of memory limits of all containers in a pod.
                                    The default is nil which means that the limit is undefined.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                              type: object
                            ephemeral:
                              description: |-
                                ephemeral represents a volume that is handled by a cluster storage driver.
                                The volume's lifecycle is tied to the pod that defines it - it will be created before the pod starts,
                                and deleted when the pod is removed.

                                Use this if:
                                a) the volume is only needed while the pod runs,
                                b) features of normal volumes like restoring from snapshot or capacity
                                   tracking are needed,
                                c) the storage driver is specified through a storage class, and
                                d) the storage driver supports dynamic volume provisioning through
                                   a PersistentVolumeClaim (see EphemeralVolumeSource for more
                                   information on the connection between this volume type
                                   and PersistentVolumeClaim).

                                Use PersistentVolumeClaim or one of the vendor-specific
                                APIs for volumes that persist for longer than the lifecycle
                                of an individual pod.

                                Use CSI for light-weight local ephemeral volumes if the CSI driver is meant to
                                be used that way - see the documentation of the driver for
                                more information.

                                A pod can use both types of ephemeral volumes and
                                persistent volumes at the same time.
                              properties:
                                volumeClaimTemplate:
                                  description: |-
                                    Will be used to create a stand-alone PVC to provision the volume.
                                    The pod in which this EphemeralVolumeSource is embedded will be the
                                    owner of the PVC, i.e. the PVC will be deleted together with the
                                    pod.  The name of the PVC will be `<pod name>-<volume name>` where
                                    `<volume name>` is the name from the `PodSpec.Volumes` array
                                    entry. Pod validation will reject the pod if the concatenated name
                                    is not valid for a PVC (for example, too long).

                                    An existing PVC with that name that is not owned by the pod
                                    will *not* be used for the pod to avoid using an unrelated
                                    volume by mistake. Starting the pod is then blocked until
                                    the unrelated PVC is removed. If such a pre-created PVC is
                                    meant to be used by the pod, the PVC has to updated with an
                                    owner reference to the pod once the pod exists. Normally
                                    this should not be necessary, but it may be useful when
                                    manually reconstructing a broken cluster.

                                    This field is read-only and no changes will be made by Kubernetes
                                    to the PVC after it has been created.

                                    Required, must not be nil.
                                  properties:
                                    metadata:
                                      description: |-
                                        May contain labels and annotations that will be copied into the PVC
                                        when creating it. No other fields are allowed and will be rejected during
                                        validation.
                                      type: object
                                    spec:
                                      description: |-
                                        The specification for the PersistentVolumeClaim. The entire content is
                                        copied unchanged into the PVC that gets created from this
                                        template. The same fields as in a PersistentVolumeClaim
                                        are also valid here.
                                      properties:
                                        accessModes:
                                          description: |-
                                            accessModes contains the desired access modes the volume should have.
                                            More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#access-modes-1
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        dataSource:
                                          description: |-
                                            dataSource field can be used to specify either:
                                            * An existing VolumeSnapshot object (snapshot.storage.k8s.io/VolumeSnapshot)
                                            * An existing PVC (PersistentVolumeClaim)
                                            If the provisioner or an external controller can support the specified data source,
                                            it will create a new volume based on the contents of the specified data source.
                                            When the AnyVolumeDataSource feature gate is enabled, dataSource contents will be copied to dataSourceRef,
                                            and dataSourceRef contents will be copied to dataSource when dataSourceRef.namespace is not specified.
                                            If the namespace is specified, then dataSourceRef will not be copied to dataSource.
                                          properties:
                                            apiGroup:
                                              description: |-
                                                APIGroup is the group for the resource being referenced.
                                                If APIGroup is not specified, the specified Kind must be in the core API group.
                                                For any other third-party types, APIGroup is required.
                                              type: string
                                            kind:
                                              description: Kind is the type of resource
                                                being referenced
                                              type: string
                                            name:
                                              description: Name is the name of resource
                                                being referenced
                                              type: string
                                          required:
                                          - kind
                                          - name
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        dataSourceRef:
                                          description: |-
                                            dataSourceRef specifies the object from which to populate the volume with data, if a non-empty
                                            volume is desired. This may be any object from a non-empty API group (non
                                            core object) or a PersistentVolumeClaim object.
                                            When this field is specified, volume binding will only succeed if the type of
                                            the specified object matches some installed volume populator or dynamic
                                            provisioner.
                                            This field will replace the functionality of the dataSource field and as such
                                            if both fields are non-empty, they must have the same value. For backwards
                                            compatibility, when namespace isn't specified in dataSourceRef,
                                            both fields (dataSource and dataSourceRef) will be set to the same
                                            value automatically if one of them is empty and the other is non-empty.
                                            When namespace is specified in dataSourceRef,
                                            dataSource isn't set to the same value and must be empty.
                                            There are three important differences between dataSource and dataSourceRef:
                                            * While dataSource only allows two specific types of objects, dataSourceRef
                                              allows any non-core object, as well as PersistentVolumeClaim objects.
                                            * While dataSource ignores disallowed values (dropping them), dataSourceRef
                                              preserves all values, and generates an error if a disallowed value is
                                              specified.
                                            * While dataSource only allows local objects, dataSourceRef allows objects
                                              in any namespaces.
                                            (Beta) Using this field requires the AnyVolumeDataSource feature gate to be enabled.
                                            (Alpha) Using the namespace field of dataSourceRef requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                          properties:
                                            apiGroup:
                                              description: |-
                                                APIGroup is the group for the resource being referenced.
                                                If APIGroup is not specified, the specified Kind must be in the core API group.
                                                For any other third-party types, APIGroup is required.
                                              type: string
                                            kind:
                                              description: Kind is the type of resource
                                                being referenced
                                              type: string
                                            name:
                                              description: Name is the name of resource
                                                being referenced
                                              type: string
                                            namespace:
                                              description: |-
                                                Namespace is the namespace of resource being referenced
                                                Note that when a namespace is specified, a gateway.networking.k8s.io/ReferenceGrant object is required in the referent namespace to allow that namespace's owner to accept the reference. See the ReferenceGrant documentation for details.
                                                (Alpha) This field requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                              type: string
                                          required:
                                          - kind
                                          - name
                                          type: object
                                        resources:
                                          description: |-
                                            resources represents the minimum resources the volume should have.
                                            Users are allowed to specify resource requirements
                                            that are lower than previous value but must still be higher than capacity recorded in the
                                            status field of the claim.
                                            More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#resources
                                          properties:
                                            limits:
                                              additionalProperties:
                                                anyOf:
                                                - type: integer
                                                - type: string
                                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                x-kubernetes-int-or-string: true
                                              description: |-
                                                Limits describes the maximum amount of compute resources allowed.
                                                More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                              type: object
                                            requests:
                                              additionalProperties:
                                                anyOf:
                                                - type: integer
                                                - type: string
                                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                x-kubernetes-int-or-string: true
                                              description: |-
                                                Requests describes the minimum amount of compute resources required.
                                                If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                                                otherwise to an implementation-defined value. Requests cannot exceed Limits.
                                                More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                              type: object
                                          type: object
                                        selector:
                                          description: selector is a label query over
                                            volumes to consider for binding.
                                          properties:
                                            matchExpressions:
                                              description: matchExpressions is a list
                                                of label selector requirements. The
                                                requirements are ANDed.
                                              items:
                                                description: |-
                                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                                  relates the key and values.
                                                properties:
                                                  key:
                                                    description: key is the label
                                                      key that the selector applies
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
                                        storageClassName:
                                          description: |-
                                            storageClassName is the name of the StorageClass required by the claim.
                                            More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#class-1
                                          type: string
                                        volumeAttributesClassName:
                                          description: |-
                                            volumeAttributesClassName may be used to set the VolumeAttributesClass used by this claim.
                                            If specified, the CSI driver will create or update the volume with the attributes defined
                                            in the corresponding VolumeAttributesClass. This has a different purpose than storageClassName,
                                            it can be changed after the claim is created. An empty string or nil value indicates that no
                                            VolumeAttributesClass will be applied to the claim. If the claim enters an Infeasible error state,
                                            this field can be reset to its previous value (including nil) to cancel the modification.
                                            If the resource referred to by volumeAttributesClass does not exist, this PersistentVolumeClaim will be
                                            set to a Pending state, as reflected by the modifyVolumeStatus field, until such as a resource
                                            exists.
                                            More info: https://kubernetes.io/docs/concepts/storage/volume-attributes-classes/
                                          type: string
                                        volumeMode:
                                          description: |-
                                            volumeMode defines what type of volume is required by the claim.
                                            Value of Filesystem is implied when not included in claim spec.
                                          type: string
                                        volumeName:
                                          description: volumeName is the binding reference
                                            to the PersistentVolume backing this claim.
                                          type: string
                                      type: object
                                  required:
                                  - spec
                                  type: object
                              type: object
                            fc:
                              description: fc represents a Fibre Channel resource
                                that is attached to a kubelet's host machine and then
                                exposed to the pod.
                              properties:
                                fsType:
                                  description: |-
                                    fsType is the filesystem type to mount.
                                    Must be a filesystem type supported by the host operating system.
                                    Ex. "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                  type: string
                                lun:
                                  description: 'lun is Optional: FC target lun number'
                                  format: int32
                                  type: integer
                                readOnly:
                                  description: |-
                                    readOnly is Optional: Defaults to false (read/write). ReadOnly here will force
                                    the ReadOnly setting in VolumeMounts.
                                  type: boolean
                                targetWWNs:
                                  description: 'targetWWNs is Optional: FC target
                                    worldwide names (WWNs)'
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                wwids:
                                  description: |-
                                    wwids Optional: FC volume world wide identifiers (wwids)
                                    Either wwids or combination of targetWWNs and lun must be set, but not both simultaneously.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            flexVolume:
                              description: |-
                                flexVolume represents a generic volume resource that is
                                provisioned/attached using an exec based plugin.
                                Deprecated: FlexVolume is deprecated. Consider using a CSIDriver instead.
                              properties:
                                driver:
                                  description: driver is the name of the driver to
                                    use for this volume.
                                  type: string
                                fsType:
                                  description: |-
                                    fsType is the filesystem type to mount.
                                    Must be a filesystem type supported by the host operating system.
                                    Ex. "ext4", "xfs", "ntfs". The default filesystem depends on FlexVolume script.
                                  type: string
                                options:
                                  additionalProperties:
                                    type: string
                                  description: 'options is Optional: this field holds
                                    extra command options if any.'
                                  type: object
                                readOnly:
                                  description: |-
                                    readOnly is Optional: defaults to false (read/write). ReadOnly here will force
                                    the ReadOnly setting in VolumeMounts.
                                  type: boolean
                                secretRef:
                                  description: |-
                                    secretRef is Optional: secretRef is reference to the secret object containing
                                    sensitive information to pass to the plugin scripts. This may be
                                    empty if no secret object is specified. If the secret object
                                    contains more than one secret, all secrets are passed to the plugin
                                    scripts.
                                  properties:
                                    name:
                                      default: ""
                                      description: |-
                                        Name of the referent.
                                        This field is effectively required, but due to backwards compatibility is
                                        allowed to be empty. Instances of this type with an empty value here are
                                        almost certainly wrong.
                                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                              required:
                              - driver
                              type: object
                            flocker:
                              description: |-
                                flocker represents a Flocker volume attached to a kubelet's host machine. This depends on the Flocker control service being running.
                                Deprecated: Flocker is deprecated and the in-tree flocker type is no longer supported.
                              properties:
                                datasetName:
                                  description: |-
                                    datasetName is Name of the dataset stored as metadata -> name on the dataset for Flocker
                                    should be considered as deprecated
                                  type: string
                                datasetUUID:
                                  description: datasetUUID is the UUID of the dataset.
                                    This is unique identifier of a Flocker dataset
                                  type: string
                              type: object
                            gcePersistentDisk:
                              description: |-
                                gcePersistentDisk represents a GCE Disk resource that is attached to a
                                kubelet's host machine and then exposed to the pod.
                                Deprecated: GCEPersistentDisk is deprecated. All operations for the in-tree
                                gcePersistentDisk type are redirected to the pd.csi.storage.gke.io CSI driver.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                              properties:
                                fsType:
                                  description: |-
                                    fsType is filesystem type of the volume that you want to mount.
                                    Tip: Ensure that the filesystem type is supported by the host operating system.
                                    Examples: "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                                  type: string
                                partition:
                                  description: |-
                                    partition is the partition in the volume that you want to mount.
                                    If omitted, the default is to mount by volume name.
                                    Examples: For volume /dev/sda1, you specify the partition as "1".
                                    Similarly, the volume partition for /dev/sda is "0" (or you can leave the property empty).
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                                  format: int32
                                  type: integer
                                pdName:
                                  description: |-
                                    pdName is unique name of the PD resource in GCE. Used to identify the disk in GCE.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                                  type: string
                                readOnly:
                                  description: |-
                                    readOnly here will force the ReadOnly setting in VolumeMounts.
                                    Defaults to false.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                                  type: boolean
                              required:
                              - pdName
                              type: object
                            gitRepo:
                              description: |-
                                gitRepo represents a git repository at a particular revision.
                                Deprecated: GitRepo is deprecated. To provision a container with a git repo, mount an
                                EmptyDir into an InitContainer that clones the repo using git, then mount the EmptyDir
                                into the Pod's container.
                              properties:
                                directory:
                                  description: |-
                                    directory is the target directory name.
                                    Must not contain or start with '..'.  If '.' is supplied, the volume directory will be the
                                    git repository.  Otherwise, if specified, the volume will contain the git repository in
                                    the subdirectory with the given name.
                                  type: string
                                repository:
                                  description: repository is the URL
                                  type: string
                                revision:
                                  description: revision is the commit hash for the
                                    specified revision.
                                  type: string
                              required:
                              - repository
                              type: object
                            glusterfs:
                              description: |-
                                glusterfs represents a Glusterfs mount on the host that shares a pod's lifetime.
                                Deprecated: Glusterfs is deprecated and the in-tree glusterfs type is no longer supported.
                              properties:
                                endpoints:
                                  description: endpoints is the endpoint name that
                                    details Glusterfs topology.
                                  type: string
                                path:
                                  description: |-
                                    path is the Glusterfs volume path.
                                    More info: https://examples.k8s.io/volumes/glusterfs/README.md#create-a-pod
                                  type: string
                                readOnly:
                                  description: |-
                                    readOnly here will force the Glusterfs volume to be mounted with read-only permissions.
                                    Defaults to false.
                                    More info: https://examples.k8s.io/volumes/glusterfs/README.md#create-a-pod
                                  type: boolean
                              required:
                              - endpoints
                              - path
                              type: object
                            hostPath:
                              description: |-
                                hostPath represents a pre-existing file or directory on the host
                                machine that is directly exposed to the container. This is generally
                                used for system agents or other privileged things that are allowed
                                to see the host machine. Most containers will NOT need this.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#hostpath
                              properties:
                                path:
                                  description: |-
                                    path of the directory on the host.
                                    If the path is a symlink, it will follow the link to the real path.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#hostpath
                                  type: string
                                type:
                                  description: |-
                                    type for HostPath Volume
                                    Defaults to ""
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#hostpath
                                  type: string
                              required:
                              - path
                              type: object
                            image:
                              description: |-
                                image represents an OCI object (a container image or artifact) pulled and mounted on the kubelet's host machine.
                                The volume is resolved at pod startup depending on which PullPolicy value is provided:

                                - Always: the kubelet always attempts to pull the reference. Container creation will fail If the pull fails.
                                - Never: the kubelet never pulls the reference and only uses a local image or artifact. Container creation will fail if the reference isn't present.
                                - IfNotPresent: the kubelet pulls if the reference isn't already present on disk. Container creation will fail if the reference isn't present and the pull fails.

                                The volume gets re-resolved if the pod gets deleted and recreated, which means that new remote content will become available on pod recreation.
                                A failure to resolve or pull the image during pod startup will block containers from starting and may add significant latency. Failures will be retried using normal volume backoff and will be reported on the pod reason and message.
                                The types of objects that may be mounted by this volume are defined by the container runtime implementation on a host machine and at minimum must include all valid types supported by the container image field.
                                The OCI object gets mounted in a single directory (spec.containers[*].volumeMounts.mountPath) by merging the manifest layers in the same way as for container images.
                                The volume will be mounted read-only (ro).
                                Sub path mounts for containers are not supported (spec.containers[*].volumeMounts.subpath) before 1.33.
                                The field spec.securityContext.fsGroupChangePolicy has no effect on this volume type.
                              properties:
                                pullPolicy:
                                  description: |-
                                    Policy for pulling OCI objects. Possible values are:
                                    Always: the kubelet always attempts to pull the reference. Container creation will fail If the pull fails.
                                    Never: the kubelet never pulls the reference and only uses a local image or artifact. Container creation will fail if the reference isn't present.
                                    IfNotPresent: the kubelet pulls if the reference isn't already present on disk. Container creation will fail if the reference isn't present and the pull fails.
                                    Defaults to Always if :latest tag is specified, or IfNotPresent otherwise.
                                  type: string
                                reference:
                                  description: |-
                                    Required: Image or artifact reference to be used.
                                    Behaves in the same way as pod.spec.containers[*].image.
                                    Pull secrets will be assembled in the same way as for the container image by looking up node credentials, SA image pull secrets, and pod spec image pull secrets.
                                    More info: https://kubernetes.io/docs/concepts/containers/images
                                    This field is optional to allow higher level config management to default or override
                                    container images in workload controllers like Deployments and StatefulSets.
                                  type: string
                              type: object
                            iscsi:
                              description: |-
                                iscsi represents an ISCSI Disk resource that is attached to a
                                kubelet's host machine and then exposed to the pod.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes/#iscsi
                              properties:
                                chapAuthDiscovery:
                                  description: chapAuthDiscovery defines whether support
                                    iSCSI Discovery CHAP authentication
                                  type: boolean
                                chapAuthSession:
                                  description: chapAuthSession defines whether support
                                    iSCSI Session CHAP authentication
                                  type: boolean
                                fsType:
                                  description: |-
                                    fsType is the filesystem type of the volume that you want to mount.
                                    Tip: Ensure that the filesystem type is supported by the host operating system.
                                    Examples: "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#iscsi
                                  type: string
                                initiatorName:
                                  description: |-
                                    initiatorName is the custom iSCSI Initiator Name.
                                    If initiatorName is specified with iscsiInterface simultaneously, new iSCSI interface
                                    <target portal>:<volume name> will be created for the connection.
                                  type: string
                                iqn:
                                  description: iqn is the target iSCSI Qualified Name.
                                  type: string
                                iscsiInterface:
                                  default: default
                                  description: |-
                                    iscsiInterface is the interface Name that uses an iSCSI transport.
                                    Defaults to 'default' (tcp).
                                  type: string
                                lun:
                                  description: lun represents iSCSI Target Lun number.
                                  format: int32
                                  type: integer
                                portals:
                                  description: |-
                                    portals is the iSCSI Target Portal List. The portal is either an IP or ip_addr:port if the port
                                    is other than default (typically TCP ports 860 and 3260).
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                readOnly:
                                  description: |-
                                    readOnly here will force the ReadOnly setting in VolumeMounts.
                                    Defaults to false.
                                  type: boolean
                                secretRef:
                                  description: secretRef is the CHAP Secret for iSCSI
                                    target and initiator authentication
                                  properties:
                                    name:
                                      default: ""
                                      description: |-
                                        Name of the referent.
                                        This field is effectively required, but due to backwards compatibility is
                                        allowed to be empty. Instances of this type with an empty value here are
                                        almost certainly wrong.
                                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                targetPortal:
                                  description: |-
                                    targetPortal is iSCSI Target Portal. The Portal is either an IP or ip_addr:port if the port
                                    is other than default (typically TCP ports 860 and 3260).
                                  type: string
                              required:
                              - iqn
                              - lun
                              - targetPortal
                              type: object
                            name:
                              description: |-
                                name of the volume.
                                Must be a DNS_LABEL and unique within the pod.
                                More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                              type: string
                            nfs:
                              description: |-
                                nfs represents an NFS mount on the host that shares a pod's lifetime
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs
                              properties:
                                path:
                                  description: |-
                                    path that is exported by the NFS server.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs
                                  type: string
                                readOnly:
                                  description: |-
                                    readOnly here will force the NFS export to be mounted with read-only permissions.
                                    Defaults to false.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs
                                  type: boolean
                                server:
                                  description: |-
                                    server is the hostname or IP address of the NFS server.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs
                                  type: string
                              required:
                              - path
                              - server
                              type: object
                            persistentVolumeClaim:
                              description: |-
                                persistentVolumeClaimVolumeSource represents a reference to a
                                PersistentVolumeClaim in the same namespace.
                                More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#persistentvolumeclaims
                              properties:
                                claimName:
                                  description: |-
                                    claimName is the name of a PersistentVolumeClaim in the same namespace as the pod using this volume.
                                    More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#persistentvolumeclaims
                                  type: string
                                readOnly:
                                  description: |-
                                    readOnly Will force the ReadOnly setting in VolumeMounts.
                                    Default false.
                                  type: boolean
                              required:
                              - claimName
                              type: object
                            photonPersistentDisk:
                              description: |-
                                photonPersistentDisk represents a PhotonController persistent disk attached and mounted on kubelets host machine.
                                Deprecated: PhotonPersistentDisk is deprecated and the in-tree photonPersistentDisk type is no longer supported.
                              properties:
                                fsType:
                                  description: |-
                                    fsType is the filesystem type to mount.
                                    Must be a filesystem type supported by the host operating system.
                                    Ex. "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                  type: string
                                pdID:
                                  description: pdID is the ID that identifies Photon
                                    Controller persistent disk
                                  type: string
                              required:
                              - pdID
                              type: object
                            portworxVolume:
                              description: |-
                                portworxVolume represents a portworx volume attached and mounted on kubelets host machine.
                                Deprecated: PortworxVolume is deprecated. All operations for the in-tree portworxVolume type
                                are redirected to the pxd.portworx.com CSI driver.
                              properties:
                                fsType:
                                  description: |-
                                    fSType represents the filesystem type to mount
                                    Must be a filesystem type supported by the host operating system.
                                    Ex. "ext4", "xfs". Implicitly inferred to be "ext4" if unspecified.
                                  type: string
                                readOnly:
                                  description: |-
                                    readOnly defaults to false (read/write). ReadOnly here will force
                                    the ReadOnly setting in VolumeMounts.
                                  type: boolean
                                volumeID:
                                  description: volumeID uniquely identifies a Portworx
                                    volume
                                  type: string
                              required:
                              - volumeID
                              type: object
                            projected:
                              description: projected items for all in one resources
                                secrets, configmaps, and downward API
                              properties:
                                defaultMode:
                                  description: |-
                                    defaultMode are the mode bits used to set permissions on created files by default.
                                    Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                    YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                    Directories within the path are not affected by this setting.
                                    This might be in conflict with other options that affect the file
                                    mode, like fsGroup, and the result can be other mode bits set.
                                  format: int32
                                  type: integer
                                sources:
                                  description: |-
                                    sources is the list of volume projections. Each entry in this list
                                    handles one source.
                                  items:
                                    description: |-
                                      Projection that may be projected along with other supported volume types.
                                      Exactly one of these fields must be set.
                                    properties:
                                      clusterTrustBundle:
                                        description: |-
                                          ClusterTrustBundle allows a pod to access the `.spec.trustBundle` field
                                          of ClusterTrustBundle objects in an auto-updating file.

                                          Alpha, gated by the ClusterTrustBundleProjection feature gate.

                                          ClusterTrustBundle objects can either be selected by name, or by the
                                          combination of signer name and a label selector.

                                          Kubelet performs aggressive normalization of the PEM contents written
                                          into the pod filesystem.  Esoteric PEM features such as inter-block
                                          comments and block headers are stripped.  Certificates are deduplicated.
                                          The ordering of certificates within the file is arbitrary, and Kubelet
                                          may change the order over time.
                                        properties:
                                          labelSelector:
                                            description: |-
                                              Select all ClusterTrustBundles that match this label selector.  Only has
                                              effect if signerName is set.  Mutually-exclusive with name.  If unset,
                                              interpreted as "match nothing".  If set but empty, interpreted as "match
                                              everything".
                                            properties:
                                              matchExpressions:
                                                description: matchExpressions is a
                                                  list of label selector requirements.
                                                  The requirements are ANDed.
                                                items:
                                                  description: |-
                                                    A label selector requirement is a selector that contains values, a key, and an operator that
                                                    relates the key and values.
                                                  properties:
                                                    key:
                                                      description: key is the label
                                                        key that the selector applies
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
                                          name:
                                            description: |-
                                              Select a single ClusterTrustBundle by object name.  Mutually-exclusive
                                              with signerName and labelSelector.
                                            type: string
                                          optional:
                                            description: |-
                                              If true, don't block pod startup if the referenced ClusterTrustBundle(s)
                                              aren't available.  If using name, then the named ClusterTrustBundle is
                                              allowed not to exist.  If using signerName, then the combination of
                                              signerName and labelSelector is allowed to match zero
                                              ClusterTrustBundles.
                                            type: boolean
                                          path:
                                            description: Relative path from the volume
                                              root to write the bundle.
                                            type: string
                                          signerName:
                                            description: |-
                                              Select all ClusterTrustBundles that match this signer name.
                                              Mutually-exclusive with name.  The contents of all selected
                                              ClusterTrustBundles will be unified and deduplicated.
                                            type: string
                                        required:
                                        - path
                                        type: object
                                      configMap:
                                        description: configMap information about the
                                          configMap data to project
                                        properties:
                                          items:
                                            description: |-
                                              items if unspecified, each key-value pair in the Data field of the referenced
                                              ConfigMap will be projected into the volume as a file whose name is the
                                              key and content is the value. If specified, the listed keys will be
                                              projected into the specified paths, and unlisted keys will not be
                                              present. If a key is specified which is not present in the ConfigMap,
                                              the volume setup will error unless it is marked optional. Paths must be
                                              relative and may not contain the '..' path or start with '..'.
                                            items:
                                              description: Maps a string key to a
                                                path within a volume.
                                              properties:
                                                key:
                                                  description: key is the key to project.
                                                  type: string
                                                mode:
                                                  description: |-
                                                    mode is Optional: mode bits used to set permissions on this file.
                                                    Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                                    YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                                    If not specified, the volume defaultMode will be used.
                                                    This might be in conflict with other options that affect the file
                                                    mode, like fsGroup, and the result can be other mode bits set.
                                                  format: int32
                                                  type: integer
                                                path:
                                                  description: |-
                                                    path is the relative path of the file to map the key to.
                                                    May not be an absolute path.
                                                    May not contain the path element '..'.
                                                    May not start with the string '..'.
                                                  type: string
                                              required:
                                              - key
                                              - path
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          name:
                                            default: ""
                                            description: |-
                                              Name of the referent.
                                              This field is effectively required, but due to backwards compatibility is
                                              allowed to be empty. Instances of this type with an empty value here are
                                              almost certainly wrong.
                                              More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                            type: string
                                          optional:
                                            description: optional specify whether
                                              the ConfigMap or its keys must be defined
                                            type: boolean
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      downwardAPI:
                                        description: downwardAPI information about
                                          the downwardAPI data to project
                                        properties:
                                          items:
                                            description: Items is a list of DownwardAPIVolume
                                              file
                                            items:
                                              description: DownwardAPIVolumeFile represents
                                                information to create the file containing
                                                the pod field
                                              properties:
                                                fieldRef:
                                                  description: 'Required: Selects
                                                    a field of the pod: only annotations,
                                                    labels, name, namespace and uid
                                                    are supported.'
                                                  properties:
                                                    apiVersion:
                                                      description: Version of the
                                                        schema the FieldPath is written
                                                        in terms of, defaults to "v1".
                                                      type: string
                                                    fieldPath:
                                                      description: Path of the field
                                                        to select in the specified
                                                        API version.
                                                      type: string
                                                  required:
                                                  - fieldPath
                                                  type: object
                                                  x-kubernetes-map-type: atomic
                                                mode:
                                                  description: |-
                                                    Optional: mode bits used to set permissions on this file, must be an octal value
                                                    between 0000 and 0777 or a decimal value between 0 and 511.
                                                    YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                                    If not specified, the volume defaultMode will be used.
                                                    This might be in conflict with other options that affect the file
                                                    mode, like fsGroup, and the result can be other mode bits set.
                                                  format: int32
                                                  type: integer
                                                path:
                                                  description: 'Required: Path is  the
                                                    relative path name of the file
                                                    to be created. Must not be absolute
                                                    or contain the ''..'' path. Must
                                                    be utf-8 encoded. The first item
                                                    of the relative path must not
                                                    start with ''..'''
                                                  type: string
                                                resourceFieldRef:
                                                  description: |-
                                                    Selects a resource of the container: only resources limits and requests
                                                    (limits.cpu, limits.memory, requests.cpu and requests.memory) are currently supported.
                                                  properties:
                                                    containerName:
                                                      description: 'Container name:
                                                        required for volumes, optional
                                                        for env vars'
                                                      type: string
                                                    divisor:
                                                      anyOf:
                                                      - type: integer
                                                      - type: string
                                                      description: Specifies the output
                                                        format of the exposed resources,
                                                        defaults to "1"
                                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                      x-kubernetes-int-or-string: true
                                                    resource:
                                                      description: 'Required: resource
                                                        to select'
                                                      type: string
                                                  required:
                                                  - resource
                                                  type: object
                                                  x-kubernetes-map-type: atomic
                                              required:
                                              - path
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        type: object
                                      podCertificate:
                                        description: |-
                                          Projects an auto-rotating credential bundle (private key and certificate
                                          chain) that the pod can use either as a TLS client or server.

                                          Kubelet generates a private key and uses it to send a
                                          PodCertificateRequest to the named signer.  Once the signer approves the
                                          request and issues a certificate chain, Kubelet writes the key and
                                          certificate chain to the pod filesystem.  The pod does not start until
                                          certificates have been issued for each podCertificate projected volume
                                          source in its spec.

                                          Kubelet will begin trying to rotate the certificate at the time indicated
                                          by the signer using the PodCertificateRequest.Status.BeginRefreshAt
                                          timestamp.

                                          Kubelet can write a single file, indicated by the credentialBundlePath
                                          field, or separate files, indicated by the keyPath and
                                          certificateChainPath fields.

                                          The credential bundle is a single file in PEM format.  The first PEM
                                          entry is the private key (in PKCS#8 format), and the remaining PEM
                                          entries are the certificate chain issued by the signer (typically,
                                          signers will return their certificate chain in leaf-to-root order).

                                          Prefer using the credential bundle format, since your application code
                                          can read it atomically.  If you use keyPath and certificateChainPath,
                                          your application must make two separate file reads. If these coincide
                                          with a certificate rotation, it is possible that the private key and leaf
                                          certificate you read may not correspond to each other.  Your application
                                          will need to check for this condition, and re-read until they are
                                          consistent.

                                          The named signer controls chooses the format of the certificate it
                                          issues; consult the signer implementation's documentation to learn how to
                                          use the certificates it issues.
                                        properties:
                                          certificateChainPath:
                                            description: |-
                                              Write the certificate chain at this path in the projected volume.

                                              Most applications should use credentialBundlePath.  When using keyPath
                                              and certificateChainPath, your application needs to check that the key
                                              and leaf certificate are consistent, because it is possible to read the
                                              files mid-rotation.
                                            type: string
                                          credentialBundlePath:
                                            description: |-
                                              Write the credential bundle at this path in the projected volume.

                                              The credential bundle is a single file that contains multiple PEM blocks.
                                              The first PEM block is a PRIVATE KEY block, containing a PKCS#8 private
                                              key.

                                              The remaining blocks are CERTIFICATE blocks, containing the issued
                                              certificate chain from the signer (leaf and any intermediates).

                                              Using credentialBundlePath lets your Pod's application code make a single
                                              atomic read that retrieves a consistent key and certificate chain.  If you
                                              project them to separate files, your application code will need to
                                              additionally check that the leaf certificate was issued to the key.
                                            type: string
                                          keyPath:
                                            description: |-
                                              Write the key at this path in the projected volume.

                                              Most applications should use credentialBundlePath.  When using keyPath
                                              and certificateChainPath, your application needs to check that the key
                                              and leaf certificate are consistent, because it is possible to read the
                                              files mid-rotation.
                                            type: string
                                          keyType:
                                            description: |-
                                              The type of keypair Kubelet will generate for the pod.

                                              Valid values are "RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384",
                                              "ECDSAP521", and "ED25519".
                                            type: string
                                          maxExpirationSeconds:
                                            description: |-
                                              maxExpirationSeconds is the maximum lifetime permitted for the
                                              certificate.

                                              Kubelet copies this value verbatim into the PodCertificateRequests it
                                              generates for this projection.

                                              If omitted, kube-apiserver will set it to 86400(24 hours). kube-apiserver
                                              will reject values shorter than 3600 (1 hour).  The maximum allowable
                                              value is 7862400 (91 days).

                                              The signer implementation is then free to issue a certificate with any
                                              lifetime *shorter* than MaxExpirationSeconds, but no shorter than 3600
                                              seconds (1 hour).  This constraint is enforced by kube-apiserver.
                                              `kubernetes.io` signers will never issue certificates with a lifetime
                                              longer than 24 hours.
                                            format: int32
                                            type: integer
                                          signerName:
                                            description: Kubelet's generated CSRs
                                              will be addressed to this signer.
                                            type: string
                                          userAnnotations:
                                            additionalProperties:
                                              type: string
                                            description: |-
                                              userAnnotations allow pod authors to pass additional information to
                                              the signer implementation.  Kubernetes does not restrict or validate this
                                              metadata in any way.

                                              These values are copied verbatim into the `spec.unverifiedUserAnnotations` field of
                                              the PodCertificateRequest objects that Kubelet creates.

                                              Entries are subject to the same validation as object metadata annotations,
                                              with the addition that all keys must be domain-prefixed. No restrictions
                                              are placed on values, except an overall size limitation on the entire field.

                                              Signers should document the keys and values they support. Signers should
                                              deny requests that contain keys they do not recognize.
                                            type: object
                                        required:
                                        - keyType
                                        - signerName
                                        type: object
                                      secret:
                                        description: secret information about the
                                          secret data to project
                                        properties:
                                          items:
                                            description: |-
                                              items if unspecified, each key-value pair in the Data field of the referenced
                                              Secret will be projected into the volume as a file whose name is the
                                              key and content is the value. If specified, the listed keys will be
                                              projected into the specified paths, and unlisted keys will not be
                                              present. If a key is specified which is not present in the Secret,
                                              the volume setup will error unless it is marked optional. Paths must be
                                              relative and may not contain the '..' path or start with '..'.
                                            items:
                                              description: Maps a string key to a
                                                path within a volume.
                                              properties:
                                                key:
                                                  description: key is the key to project.
                                                  type: string
                                                mode:
                                                  description: |-
                                                    mode is Optional: mode bits used to set permissions on this file.
                                                    Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                                    YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                                    If not specified, the volume defaultMode will be used.
                                                    This might be in conflict with other options that affect the file
                                                    mode, like fsGroup, and the result can be other mode bits set.
                                                  format: int32
                                                  type: integer
                                                path:
                                                  description: |-
                                                    path is the relative path of the file to map the key to.
                                                    May not be an absolute path.
                                                    May not contain the path element '..'.
                                                    May not start with the string '..'.
                                                  type: string
                                              required:
                                              - key
                                              - path
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          name:
                                            default: ""
                                            description: |-
                                              Name of the referent.
                                              This field is effectively required, but due to backwards compatibility is
                                              allowed to be empty. Instances of this type with an empty value here are
                                              almost certainly wrong.
                                              More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                            type: string
                                          optional:
                                            description: optional field specify whether
                                              the Secret or its key must be defined
                                            type: boolean
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      serviceAccountToken:
                                        description: serviceAccountToken is information
                                          about the serviceAccountToken data to project
                                        properties:
                                          audience:
                                            description: |-
                                              audience is the intended audience of the token. A recipient of a token
                                              must identify itself with an identifier specified in the audience of the
                                              token, and otherwise should reject the token. The audience defaults to the
                                              identifier of the apiserver.
                                            type: string
                                          expirationSeconds:
                                            description: |-
                                              expirationSeconds is the requested duration of validity of the service
                                              account token. As the token approaches expiration, the kubelet volume
                                              plugin will proactively rotate the service account token. The kubelet will
                                              start trying to rotate the token if the token is older than 80 percent of
                                              its time to live or if the token is older than 24 hours.Defaults to 1 hour
                                              and must be at least 10 minutes.
                                            format: int64
                                            type: integer
                                          path:
                                            description: |-
                                              path is the path relative to the mount point of the file to project the
                                              token into.
                                            type: string
                                        required:
                                        - path
                                        type: object
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            quobyte:
                              description: |-
                                quobyte represents a Quobyte mount on the host that shares a pod's lifetime.
                                Deprecated: Quobyte is deprecated and the in-tree quobyte type is no longer supported.
                              properties:
                                group:
                                  description: |-
                                    group to map volume access to
                                    Default is no group
                                  type: string
                                readOnly:
                                  description: |-
                                    readOnly here will force the Quobyte volume to be mounted with read-only permissions.
                                    Defaults to false.
                                  type: boolean
                                registry:
                                  description: |-
                                    registry represents a single or multiple Quobyte Registry services
                                    specified as a string as host:port pair (multiple entries are separated with commas)
                                    which acts as the central registry for volumes
                                  type: string
                                tenant:
                                  description: |-
                                    tenant owning the given Quobyte volume in the Backend
                                    Used with dynamically provisioned Quobyte volumes, value is set by the plugin
                                  type: string
                                user:
                                  description: |-
                                    user to map volume access to
                                    Defaults to serivceaccount user
                                  type: string
                                volume:
                                  description: volume is a string that references
                                    an already created Quobyte volume by name.
                                  type: string
                              required:
                              - registry
                              - volume
                              type: object
                            rbd:
                              description: |-
                                rbd represents a Rados Block Device mount on the host that shares a pod's lifetime.
                                Deprecated: RBD is deprecated and the in-tree rbd type is no longer supported.
                              properties:
                                fsType:
                                  description: |-
                                    fsType is the filesystem type of the volume that you want to mount.
                                    Tip: Ensure that the filesystem type is supported by the host operating system.
                                    Examples: "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#rbd
                                  type: string
                                image:
                                  description: |-
                                    image is the rados image name.
                                    More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                                  type: string
                                keyring:
                                  default: /etc/ceph/keyring
                                  description: |-
                                    keyring is the path to key ring for RBDUser.
                                    Default is /etc/ceph/keyring.
                                    More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                                  type: string
                                monitors:
                                  description: |-
                                    monitors is a collection of Ceph monitors.
                                    More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                pool:
                                  default: rbd
                                  description: |-
                                    pool is the rados pool name.
                                    Default is rbd.
                                    More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                                  type: string
                                readOnly:
                                  description: |-
                                    readOnly here will force the ReadOnly setting in VolumeMounts.
                                    Defaults to false.
                                    More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                                  type: boolean
                                secretRef:
                                  description: |-
                                    secretRef is name of the authentication secret for RBDUser. If provided
                                    overrides keyring.
                                    Default is nil.
                                    More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                                  properties:
                                    name:
                                      default: ""
                                      description: |-
                                        Name of the referent.
                                        This field is effectively required, but due to backwards compatibility is
                                        allowed to be empty. Instances of this type with an empty value here are
                                        almost certainly wrong.
                                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                user:
                                  default: admin
                                  description: |-
                                    user is the rados user name.
                                    Default is admin.
                                    More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                                  type: string
                              required:
                              - image
                              - monitors
                              type: object
                            scaleIO:
                              description: |-
                                scaleIO represents a ScaleIO persistent volume attached and mounted on Kubernetes nodes.
                                Deprecated: ScaleIO is deprecated and the in-tree scaleIO type is no longer supported.
                              properties:
                                fsType:
                                  default: xfs
                                  description: |-
                                    fsType is the filesystem type to mount.
                                    Must be a filesystem type supported by the host operating system.
                                    Ex. "ext4", "xfs", "ntfs".
                                    Default is "xfs".
                                  type: string
                                gateway:
                                  description: gateway is the host address of the
                                    ScaleIO API Gateway.
                                  type: string
                                protectionDomain:
                                  description: protectionDomain is the name of the
                                    ScaleIO Protection Domain for the configured storage.
                                  type: string
                                readOnly:
                                  description: |-
                                    readOnly Defaults to false (read/write). ReadOnly here will force
                                    the ReadOnly setting in VolumeMounts.
                                  type: boolean
                                secretRef:
                                  description: |-
                                    secretRef references to the secret for ScaleIO user and other
                                    sensitive information. If this is not provided, Login operation will fail.
                                  properties:
                                    name:
                                      default: ""
                                      description: |-
                                        Name of the referent.
                                        This field is effectively required, but due to backwards compatibility is
                                        allowed to be empty. Instances of this type with an empty value here are
                                        almost certainly wrong.
                                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                sslEnabled:
                                  description: sslEnabled Flag enable/disable SSL
                                    communication with Gateway, default false
                                  type: boolean
                                storageMode:
                                  default: ThinProvisioned
                                  description: |-
                                    storageMode indicates whether the storage for a volume should be ThickProvisioned or ThinProvisioned.
                                    Default is ThinProvisioned.
                                  type: string
                                storagePool:
                                  description: storagePool is the ScaleIO Storage
                                    Pool associated with the protection domain.
                                  type: string
                                system:
                                  description: system is the name of the storage system
                                    as configured in ScaleIO.
                                  type: string
                                volumeName:
                                  description: |-
                                    volumeName is the name of a volume already created in the ScaleIO system
                                    that is associated with this volume source.
                                  type: string
                              required:
                              - gateway
                              - secretRef
                              - system
                              type: object
                            secret:
                              description: |-
                                secret represents a secret that should populate this volume.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#secret
                              properties:
                                defaultMode:
                                  description: |-
                                    defaultMode is Optional: mode bits used to set permissions on created files by default.
                                    Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                    YAML accepts both octal and decimal values, JSON requires decimal values
                                    for mode bits. Defaults to 0644.
                                    Directories within the path are not affected by this setting.
                                    This might be in conflict with other options that affect the file
                                    mode, like fsGroup, and the result can be other mode bits set.
                                  format: int32
                                  type: integer
                                items:
                                  description: |-
                                    items If unspecified, each key-value pair in the Data field of the referenced
                                    Secret will be projected into the volume as a file whose name is the
                                    key and content is the value. If specified, the listed keys will be
                                    projected into the specified paths, and unlisted keys will not be
                                    present. If a key is specified which is not present in the Secret,
                                    the volume setup will error unless it is marked optional. Paths must be
                                    relative and may not contain the '..' path or start with '..'.
                                  items:
                                    description: Maps a string key to a path within
                                      a volume.
                                    properties:
                                      key:
                                        description: key is the key to project.
                                        type: string
                                      mode:
                                        description: |-
                                          mode is Optional: mode bits used to set permissions on this file.
                                          Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                          YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                          If not specified, the volume defaultMode will be used.
                                          This might be in conflict with other options that affect the file
                                          mode, like fsGroup, and the result can be other mode bits set.
                                        format: int32
                                        type: integer
                                      path:
                                        description: |-
                                          path is the relative path of the file to map the key to.
                                          May not be an absolute path.
                                          May not contain the path element '..'.
                                          May not start with the string '..'.
                                        type: string
                                    required:
                                    - key
                                    - path
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                optional:
                                  description: optional field specify whether the
                                    Secret or its keys must be defined
                                  type: boolean
                                secretName:
                                  description: |-
                                    secretName is the name of the secret in the pod's namespace to use.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#secret
                                  type: string
                              type: object
                            storageos:
                              description: |-
                                storageOS represents a StorageOS volume attached and mounted on Kubernetes nodes.
                                Deprecated: StorageOS is deprecated and the in-tree storageos type is no longer supported.
                              properties:
                                fsType:
                                  description: |-
                                    fsType is the filesystem type to mount.
                                    Must be a filesystem type supported by the host operating system.
                                    Ex. "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                  type: string
                                readOnly:
                                  description: |-
                                    readOnly defaults to false (read/write). ReadOnly here will force
                                    the ReadOnly setting in VolumeMounts.
                                  type: boolean
                                secretRef:
                                  description: |-
                                    secretRef specifies the secret to use for obtaining the StorageOS API
                                    credentials.  If not specified, default values will be attempted.
                                  properties:
                                    name:
                                      default: ""
                                      description: |-
                                        Name of the referent.
                                        This field is effectively required, but due to backwards compatibility is
                                        allowed to be empty. Instances of this type with an empty value here are
                                        almost certainly wrong.
                                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                volumeName:
                                  description: |-
                                    volumeName is the human-readable name of the StorageOS volume.  Volume
                                    names are only unique within a namespace.
                                  type: string
                                volumeNamespace:
                                  description: |-
                                    volumeNamespace specifies the scope of the volume within StorageOS.  If no
                                    namespace is specified then the Pod's namespace will be used.  This allows the
                                    Kubernetes name scoping to be mirrored within StorageOS for tighter integration.
                                    Set VolumeName to any name to override the default behaviour.
                                    Set to "default" if you are not using namespaces within StorageOS.
                                    Namespaces that do not pre-exist within StorageOS will be created.
                                  type: string
                              type: object
                            vsphereVolume:
                              description: |-
                                vsphereVolume represents a vSphere volume attached and mounted on kubelets host machine.
                                Deprecated: VsphereVolume is deprecated. All operations for the in-tree vsphereVolume type
                                are redirected to the csi.vsphere.vmware.com CSI driver.
                              properties:
                                fsType:
                                  description: |-
                                    fsType is filesystem type to mount.
                                    Must be a filesystem type supported by the host operating system.
                                    Ex. "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                  type: string
                                storagePolicyID:
                                  description: storagePolicyID is the storage Policy
                                    Based Management (SPBM) profile ID associated
                                    with the StoragePolicyName.
                                  type: string
                                storagePolicyName:
                                  description: storagePolicyName is the storage Policy
                                    Based Management (SPBM) profile name.
                                  type: string
                                volumePath:
                                  description: volumePath is the path that identifies
                                    vSphere volume vmdk
                                  type: string
                              required:
                              - volumePath
                              type: object
                          required:
                          - name
                          type: object
                        type: array
                    type: object
                  serviceAccountName:
                    description: ServiceAccountName is the account of a Workspace
                      that leaves its own at magos-job.
                    maxLength: 253
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                  sync:
                    description: Sync schedules drift checks.
                    properties:
                      enabled:
                        description: Enabled turns drift checks on or off for a Workspace
                          that has no sync.
                        type: boolean
                      period:
                        description: Period is the time between checks, such as 90s,
                          30m, 6h or 1d.
                        maxLength: 16
                        pattern: ^[0-9]+[smhd]$
                        type: string
                      policy:
                        description: Policy limits what a drift check may change.
                          It never raises a Workspace's policy.
                        enum:
                        - observe
                        - observe-only
                        - create-only
                        - apply
                        - create-update-only
                        - full-control
                        type: string
                      schedule:
                        description: 'Schedule is a cron expression. It may begin
                          with seconds, and may use L and #.'
                        maxLength: 256
                        type: string
                      timezone:
                        description: Timezone is the schedule's IANA time zone. It
                          defaults to UTC.
                        maxLength: 64
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: set period or schedule, not both
                      rule: '!(has(self.period) && has(self.schedule))'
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
                  applyBeforeMerge:
                    description: |-
                      ApplyBeforeMerge turns on the comment "magos apply", and has commands in comments answered. A Workspace that
                      applies a pull request follows it until it is merged, closed or unlocked.
                    type: boolean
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
                  and are free of its rules and Freezes.
                items:
                  maxLength: 253
                  type: string
                maxItems: 1024
                type: array
              requiredValidation:
                description: RequiredValidation selects policies for every member,
                  whatever its own validation says.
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
              steps:
                description: Steps run for every member, before its own. Editing them
                  starts no run.
                items:
                  description: Step is a command that runs around a plan, in a container
                    of its own.
                  properties:
                    allow:
                      description: 'Allow gives a check what it otherwise goes without:
                        Network, Identity, SensitiveValues or Suppressions.'
                      items:
                        description: Allowance is something that a check goes without
                          unless it asks.
                        enum:
                        - Network
                        - Identity
                        - SensitiveValues
                        - Suppressions
                        type: string
                      maxItems: 4
                      type: array
                      x-kubernetes-list-type: set
                    command:
                      description: Command is the program and its arguments. $(MAGOS_PLAN_JSON)
                        and the step's other MAGOS_ variables are filled in.
                      items:
                        maxLength: 16384
                        type: string
                      maxItems: 64
                      minItems: 1
                      type: array
                    enforcement:
                      description: |-
                        Enforcement is what a check's findings do: Deny, the default, blocks the plan, Audit asks for approval, and
                        Advisory only shows them.
                      enum:
                      - Deny
                      - Audit
                      - Advisory
                      type: string
                    env:
                      description: Env is added to the step's environment. Names that
                        begin with MAGOS_ are reserved.
                      items:
                        description: EnvVar represents an environment variable present
                          in a Container.
                        properties:
                          name:
                            description: |-
                              Name of the environment variable.
                              May consist of any printable ASCII characters except '='.
                            type: string
                          value:
                            description: |-
                              Variable references $(VAR_NAME) are expanded
                              using the previously defined environment variables in the container and
                              any service environment variables. If a variable cannot be resolved,
                              the reference in the input string will be unchanged. Double $$ are reduced
                              to a single $, which allows for escaping the $(VAR_NAME) syntax: i.e.
                              "$$(VAR_NAME)" will produce the string literal "$(VAR_NAME)".
                              Escaped references will never be expanded, regardless of whether the variable
                              exists or not.
                              Defaults to "".
                            type: string
                          valueFrom:
                            description: Source for the environment variable's value.
                              Cannot be used if value is not empty.
                            properties:
                              configMapKeyRef:
                                description: Selects a key of a ConfigMap.
                                properties:
                                  key:
                                    description: The key to select.
                                    type: string
                                  name:
                                    default: ""
                                    description: |-
                                      Name of the referent.
                                      This field is effectively required, but due to backwards compatibility is
                                      allowed to be empty. Instances of this type with an empty value here are
                                      almost certainly wrong.
                                      More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                    type: string
                                  optional:
                                    description: Specify whether the ConfigMap or
                                      its key must be defined
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                              fieldRef:
                                description: |-
                                  Selects a field of the pod: supports metadata.name, metadata.namespace, `metadata.labels['<KEY>']`, `metadata.annotations['<KEY>']`,
                                  spec.nodeName, spec.serviceAccountName, status.hostIP, status.podIP, status.podIPs.
                                properties:
                                  apiVersion:
                                    description: Version of the schema the FieldPath
                                      is written in terms of, defaults to "v1".
                                    type: string
                                  fieldPath:
                                    description: Path of the field to select in the
                                      specified API version.
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                              fileKeyRef:
                                description: |-
                                  FileKeyRef selects a key of the env file.
                                  Requires the EnvFiles feature gate to be enabled.
                                properties:
                                  key:
                                    description: |-
                                      The key within the env file. An invalid key will prevent the pod from starting.
                                      The keys defined within a source may consist of any printable ASCII characters except '='.
                                      During Alpha stage of the EnvFiles feature gate, the key size is limited to 128 characters.
                                    type: string
                                  optional:
                                    default: false
                                    description: |-
                                      Specify whether the file or its key must be defined. If the file or key
                                      does not exist, then the env var is not published.
                                      If optional is set to true and the specified key does not exist,
                                      the environment variable will not be set in the Pod's containers.

                                      If optional is set to false and the specified key does not exist,
                                      an error will be returned during Pod creation.
                                    type: boolean
                                  path:
                                    description: |-
                                      The path within the volume from which to select the file.
                                      Must be relative and may not contain the '..' path or start with '..'.
                                    type: string
                                  volumeName:
                                    description: The name of the volume mount containing
                                      the env file.
                                    type: string
                                required:
                                - key
                                - path
                                - volumeName
                                type: object
                                x-kubernetes-map-type: atomic
                              resourceFieldRef:
                                description: |-
                                  Selects a resource of the container: only resources limits and requests
                                  (limits.cpu, limits.memory, limits.ephemeral-storage, requests.cpu, requests.memory and requests.ephemeral-storage) are currently supported.
                                properties:
                                  containerName:
                                    description: 'Container name: required for volumes,
                                      optional for env vars'
                                    type: string
                                  divisor:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    description: Specifies the output format of the
                                      exposed resources, defaults to "1"
                                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                    x-kubernetes-int-or-string: true
                                  resource:
                                    description: 'Required: resource to select'
                                    type: string
                                required:
                                - resource
                                type: object
                                x-kubernetes-map-type: atomic
                              secretKeyRef:
                                description: Selects a key of a secret in the pod's
                                  namespace
                                properties:
                                  key:
                                    description: The key of the secret to select from.  Must
                                      be a valid secret key.
                                    type: string
                                  name:
                                    default: ""
                                    description: |-
                                      Name of the referent.
                                      This field is effectively required, but due to backwards compatibility is
                                      allowed to be empty. Instances of this type with an empty value here are
                                      almost certainly wrong.
                                      More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                    type: string
                                  optional:
                                    description: Specify whether the Secret or its
                                      key must be defined
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        required:
                        - name
                        type: object
                      maxItems: 64
                      type: array
                    envFrom:
                      description: EnvFrom adds whole Secrets and ConfigMaps to the
                        step's environment.
                      items:
                        description: EnvFromSource represents the source of a set
                          of ConfigMaps or Secrets
                        properties:
                          configMapRef:
                            description: The ConfigMap to select from
                            properties:
                              name:
                                default: ""
                                description: |-
                                  Name of the referent.
                                  This field is effectively required, but due to backwards compatibility is
                                  allowed to be empty. Instances of this type with an empty value here are
                                  almost certainly wrong.
                                  More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                type: string
                              optional:
                                description: Specify whether the ConfigMap must be
                                  defined
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                          prefix:
                            description: |-
                              Optional text to prepend to the name of each environment variable.
                              May consist of any printable ASCII characters except '='.
                            type: string
                          secretRef:
                            description: The Secret to select from
                            properties:
                              name:
                                default: ""
                                description: |-
                                  Name of the referent.
                                  This field is effectively required, but due to backwards compatibility is
                                  allowed to be empty. Instances of this type with an empty value here are
                                  almost certainly wrong.
                                  More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                type: string
                              optional:
                                description: Specify whether the Secret must be defined
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      maxItems: 16
                      type: array
                    image:
                      description: Image defaults to the runner's. Local mode ignores
                        it, and finds the program on PATH.
                      maxLength: 512
                      type: string
                    name:
                      description: Name stands for the step in logs and findings.
                      maxLength: 40
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    report:
                      description: Report is the format of what a check prints, or
                        writes to MAGOS_REPORT. Without it only its exit status counts.
                      enum:
                      - sarif
                      - conftest
                      - infracost
                      - markdown
                      type: string
                    resources:
                      description: Resources are its container's requests and limits.
                      properties:
                        claims:
                          description: |-
                            Claims lists the names of resources, defined in spec.resourceClaims,
                            that are used by this container.

                            This field depends on the
                            DynamicResourceAllocation feature gate.

                            This field is immutable. It can only be set for containers.
                          items:
                            description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                            properties:
                              name:
                                description: |-
                                  Name must match the name of one entry in pod.spec.resourceClaims of
                                  the Pod where this field is used. It makes that resource available
                                  inside a container.
                                type: string
                              request:
                                description: |-
                                  Request is the name chosen for a request in the referenced claim.
                                  If empty, everything from the claim is made available, otherwise
                                  only the result of this request.
                                type: string
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        limits:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: |-
                            Limits describes the maximum amount of compute resources allowed.
                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                          type: object
                        requests:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: |-
                            Requests describes the minimum amount of compute resources required.
                            If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                            otherwise to an implementation-defined value. Requests cannot exceed Limits.
                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                          type: object
                      type: object
                    timeoutSeconds:
                      description: TimeoutSeconds is how long the command may take.
                        It defaults to 600.
                      format: int32
                      maximum: 86400
                      minimum: 1
                      type: integer
                    volumeMounts:
                      description: VolumeMounts name the step's volumes or, but for
                        a Project's check, those of the Workspace's pod.
                      items:
                        description: VolumeMount describes a mounting of a Volume
                          within a container.
                        properties:
                          mountPath:
                            description: |-
                              Path within the container at which the volume should be mounted.  Must
                              not contain ':'.
                            type: string
                          mountPropagation:
                            description: |-
                              mountPropagation determines how mounts are propagated from the host
                              to container and the other way around.
                              When not set, MountPropagationNone is used.
                              This field is beta in 1.10.
                              When RecursiveReadOnly is set to IfPossible or to Enabled, MountPropagation must be None or unspecified
                              (which defaults to None).
                            type: string
                          name:
                            description: This must match the Name of a Volume.
                            type: string
                          readOnly:
                            description: |-
                              Mounted read-only if true, read-write otherwise (false or unspecified).
                              Defaults to false.
                            type: boolean
                          recursiveReadOnly:
                            description: |-
                              RecursiveReadOnly specifies whether read-only mounts should be handled
                              recursively.

                              If ReadOnly is false, this field has no meaning and must be unspecified.

                              If ReadOnly is true, and this field is set to Disabled, the mount is not made
                              recursively read-only.  If this field is set to IfPossible, the mount is made
                              recursively read-only, if it is supported by the container runtime.  If this
                              field is set to Enabled, the mount is made recursively read-only if it is
                              supported by the container runtime, otherwise the pod will not be started and
                              an error will be generated to indicate the reason.

                              If this field is set to IfPossible or Enabled, MountPropagation must be set to
                              None (or be unspecified, which defaults to None).

                              If this field is not specified, it is treated as an equivalent of Disabled.
                            type: string
                          subPath:
                            description: |-
                              Path within the volume from which the container's volume should be mounted.
                              Defaults to "" (volume's root).
                            type: string
                          subPathExpr:
                            description: |-
                              Expanded path within the volume from which the container's volume should be mounted.
                              Behaves similarly to SubPath but environment variable references $(VAR_NAME) are expanded using the container's environment.
                              Defaults to "" (volume's root).
                              SubPathExpr and SubPath are mutually exclusive.
                            type: string
                        required:
                        - mountPath
                        - name
                        type: object
                      maxItems: 16
                      type: array
                    volumes:
                      description: Volumes are for this step alone, so no module can
                        read or change them.
                      items:
                        description: StepVolume is a volume of one step.
                        properties:
                          configMap:
                            description: ConfigMap gives a file for each key.
                            properties:
                              defaultMode:
                                description: |-
                                  defaultMode is optional: mode bits used to set permissions on created files by default.
                                  Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                  YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                  Defaults to 0644.
                                  Directories within the path are not affected by this setting.
                                  This might be in conflict with other options that affect the file
                                  mode, like fsGroup, and the result can be other mode bits set.
                                format: int32
                                type: integer
                              items:
                                description: |-
                                  items if unspecified, each key-value pair in the Data field of the referenced
                                  ConfigMap will be projected into the volume as a file whose name is the
                                  key and content is the value. If specified, the listed keys will be
                                  projected into the specified paths, and unlisted keys will not be
                                  present. If a key is specified which is not present in the ConfigMap,
                                  the volume setup will error unless it is marked optional. Paths must be
                                  relative and may not contain the '..' path or start with '..'.
                                items:
                                  description: Maps a string key to a path within
                                    a volume.
                                  properties:
                                    key:
                                      description: key is the key to project.
                                      type: string
                                    mode:
                                      description: |-
                                        mode is Optional: mode bits used to set permissions on this file.
                                        Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                        YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                        If not specified, the volume defaultMode will be used.
                                        This might be in conflict with other options that affect the file
                                        mode, like fsGroup, and the result can be other mode bits set.
                                      format: int32
                                      type: integer
                                    path:
                                      description: |-
                                        path is the relative path of the file to map the key to.
                                        May not be an absolute path.
                                        May not contain the path element '..'.
                                        May not start with the string '..'.
                                      type: string
                                  required:
                                  - key
                                  - path
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              name:
                                default: ""
                                description: |-
                                  Name of the referent.
                                  This field is effectively required, but due to backwards compatibility is
                                  allowed to be empty. Instances of this type with an empty value here are
                                  almost certainly wrong.
                                  More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                type: string
                              optional:
                                description: optional specify whether the ConfigMap
                                  or its keys must be defined
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                          emptyDir:
                            description: EmptyDir is a folder to write in.
                            properties:
                              medium:
                                description: |-
                                  medium represents what type of storage medium should back this directory.
                                  The default is "" which means to use the node's default medium.
                                  Must be an empty string (default) or Memory.
                                  More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                                type: string
                              sizeLimit:
                                anyOf:
                                - type: integer
                                - type: string
                                description: |-
                                  sizeLimit is the total amount of local storage required for this EmptyDir volume.
                                  The size limit is also applicable for memory medium.
                                  The maximum usage on memory medium EmptyDir would be the minimum value between
                                  the SizeLimit specified here and the sum of memory limits of all containers in a pod.
                                  The default is nil which means that the limit is undefined.
                                  More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                            type: object
                          image:
                            description: Image gives an image's files, where the cluster
                              has image volumes.
                            properties:
                              pullPolicy:
                                description: |-
                                  Policy for pulling OCI objects. Possible values are:
                                  Always: the kubelet always attempts to pull the reference. Container creation will fail If the pull fails.
                                  Never: the kubelet never pulls the reference and only uses a local image or artifact. Container creation will fail if the reference isn't present.
                                  IfNotPresent: the kubelet pulls if the reference isn't already present on disk. Container creation will fail if the reference isn't present and the pull fails.
                                  Defaults to Always if :latest tag is specified, or IfNotPresent otherwise.
                                type: string
                              reference:
                                description: |-
                                  Required: Image or artifact reference to be used.
                                  Behaves in the same way as pod.spec.containers[*].image.
                                  Pull secrets will be assembled in the same way as for the container image by looking up node credentials, SA image pull secrets, and pod spec image pull secrets.
                                  More info: https://kubernetes.io/docs/concepts/containers/images
                                  This field is optional to allow higher level config management to default or override
                                  container images in workload controllers like Deployments and StatefulSets.
                                type: string
                            type: object
                          name:
                            description: Name is what volumeMounts call it.
                            maxLength: 40
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          secret:
                            description: Secret gives a file for each key. Its values
                              are masked.
                            properties:
                              defaultMode:
                                description: |-
                                  defaultMode is Optional: mode bits used to set permissions on created files by default.
                                  Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                  YAML accepts both octal and decimal values, JSON requires decimal values
                                  for mode bits. Defaults to 0644.
                                  Directories within the path are not affected by this setting.
                                  This might be in conflict with other options that affect the file
                                  mode, like fsGroup, and the result can be other mode bits set.
                                format: int32
                                type: integer
                              items:
                                description: |-
                                  items If unspecified, each key-value pair in the Data field of the referenced
                                  Secret will be projected into the volume as a file whose name is the
                                  key and content is the value. If specified, the listed keys will be
                                  projected into the specified paths, and unlisted keys will not be
                                  present. If a key is specified which is not present in the Secret,
                                  the volume setup will error unless it is marked optional. Paths must be
                                  relative and may not contain the '..' path or start with '..'.
                                items:
                                  description: Maps a string key to a path within
                                    a volume.
                                  properties:
                                    key:
                                      description: key is the key to project.
                                      type: string
                                    mode:
                                      description: |-
                                        mode is Optional: mode bits used to set permissions on this file.
                                        Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                        YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                        If not specified, the volume defaultMode will be used.
                                        This might be in conflict with other options that affect the file
                                        mode, like fsGroup, and the result can be other mode bits set.
                                      format: int32
                                      type: integer
                                    path:
                                      description: |-
                                        path is the relative path of the file to map the key to.
                                        May not be an absolute path.
                                        May not contain the path element '..'.
                                        May not start with the string '..'.
                                      type: string
                                  required:
                                  - key
                                  - path
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              optional:
                                description: optional field specify whether the Secret
                                  or its keys must be defined
                                type: boolean
                              secretName:
                                description: |-
                                  secretName is the name of the secret in the pod's namespace to use.
                                  More info: https://kubernetes.io/docs/concepts/storage/volumes#secret
                                type: string
                            type: object
                        required:
                        - name
                        type: object
                        x-kubernetes-validations:
                        - message: set one of configMap, secret, image and emptyDir
                          rule: '[has(self.configMap), has(self.secret), has(self.image),
                            has(self.emptyDir)].exists_one(is, is)'
                      maxItems: 16
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    when:
                      description: When is BeforeInit, to prepare files and variables;
                        AfterPlan, to check the plan; or AfterApply.
                      enum:
                      - BeforeInit
                      - AfterPlan
                      - AfterApply
                      type: string
                  required:
                  - command
                  - name
                  - when
                  type: object
                  x-kubernetes-validations:
                  - message: report, enforcement and allow are for a step whose when
                      is AfterPlan
                    rule: self.when == 'AfterPlan' || !(has(self.report) || has(self.enforcement)
                      || has(self.allow))
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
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
            x-kubernetes-validations:
            - message: cost needs a step of this Project whose report is infracost
              rule: '!has(self.cost) || has(self.steps) && self.steps.exists(step,
                has(step.report) && step.report == ''infracost'')'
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

---
# magosproject.io_providerconfigs.yaml
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: providerconfigs.magosproject.io
spec:
  group: magosproject.io
  names:
    categories:
    - magos
    kind: ProviderConfig
    listKind: ProviderConfigList
    plural: providerconfigs
    singular: providerconfig
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.type
      name: Type
      type: string
    - jsonPath: .spec.source
      name: Source
      type: string
    - jsonPath: .spec.version
      name: Version
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ProviderConfig configures a provider or a state backend for the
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
            description: Spec holds the settings.
            properties:
              config:
                description: Config is the block's settings as a JSON object. A string
                  may hold ${{ secrets.NAME }} and {{ tfStateKey }}.
                type: string
              env:
                additionalProperties:
                  type: string
                description: Env is added to the engine's environment.
                type: object
              inline:
                description: |-
                  Inline is HCL added to the root module in place of the block that config would make. It may hold
                  {{ tfStateKey }}.
                type: string
              secrets:
                description: Secrets are added to the engine's environment by the
                  kubelet.
                items:
                  description: ProviderSecret is one key of a Secret, as an environment
                    variable.
                  properties:
                    name:
                      description: Name is the environment variable's name.
                      maxLength: 253
                      pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                      type: string
                    secretKeyRef:
                      description: SecretKeyRef is a key of a Secret in this namespace.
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
                  required:
                  - name
                  - secretKeyRef
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              source:
                description: Source is the provider's address, such as hashicorp/aws.
                type: string
              type:
                description: Type is the provider's local name, such as aws, or the
                  backend's type, such as s3.
                maxLength: 64
                pattern: ^[a-z][a-z0-9_-]*$
                type: string
              version:
                description: Version is the provider's version constraint.
                type: string
            required:
            - type
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}

---
# magosproject.io_pullrequests.yaml
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: pullrequests.magosproject.io
spec:
  group: magosproject.io
  names:
    categories:
    - magos
    kind: PullRequest
    listKind: PullRequestList
    plural: pullrequests
    singular: pullrequest
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.number
      name: Number
      type: integer
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .status.url
      name: URL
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
          PullRequest follows one pull request for the Workspaces of its namespace, and owns their Previews. Only the
          functions write it.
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
            description: Spec names the pull request.
            properties:
              number:
                description: Number is the pull request's.
                format: int64
                type: integer
              repoURL:
                description: RepoURL is the repository's address, without a password.
                type: string
            required:
            - number
            - repoURL
            type: object
          status:
            description: Status says what the forge has said of it, and what the forge
              has been told.
            properties:
              absorbed:
                description: Absorbed is when the base was first seen to hold its
                  changes, though the forge called it open.
                format: date-time
                type: string
              annotations:
                additionalProperties:
                  type: string
                description: |-
                  Annotations is additional Status fields for the Resource to save some
                  additional State as well as convey more information to the user. This is
                  roughly akin to Annotations on any k8s resource, just the reconciler conveying
                  richer information outwards.
                type: object
              apply:
                description: Apply is the latest "magos apply" that was accepted.
                properties:
                  answered:
                    description: Answered is a hash of the outcome that the latest
                      reply gave.
                    type: string
                  by:
                    description: By is its author.
                    type: string
                  head:
                    description: Head is the commit that it was given for.
                    type: string
                  id:
                    description: ID is the comment's.
                    format: int64
                    type: integer
                  reviewers:
                    description: Reviewers are those whose approval stood then.
                    items:
                      type: string
                    type: array
                  steps:
                    description: Steps come in the order in which they apply.
                    items:
                      description: ApplyStep is one Workspace's part in an EarlyApply.
                      properties:
                        after:
                          description: After names those that must apply first.
                          items:
                            type: string
                          type: array
                        held:
                          description: Held is true while it waits for something other
                            than its own Jobs and its turn.
                          type: boolean
                        identity:
                          description: Identity is that of the preview that was shown.
                            It is absent when there was no plan yet.
                          properties:
                            changes:
                              description: Changes is a keyed hash of the unmasked
                                changes, and of those outputs.
                              type: string
                            files:
                              description: Files covers the parts of the repository
                                that the plan depends on.
                              type: string
                            inputs:
                              description: Inputs covers the spec, the variables and
                                the versions of their sources, but for other Workspaces'
                                outputs.
                              type: string
                          required:
                          - inputs
                          type: object
                        notes:
                          description: Notes say what holds it, or how it ended.
                          items:
                            type: string
                          type: array
                        result:
                          description: Result is set once it has ended. It is Discarded
                            for one that was given up.
                          type: string
                        runID:
                          description: RunID identifies its latest run.
                          type: string
                        usedInputs:
                          description: UsedInputs is that preview's.
                          type: string
                        workspace:
                          description: Workspace is its name.
                          type: string
                      required:
                      - workspace
                      type: object
                    type: array
                  verb:
                    description: Verb is apply or unlock.
                    type: string
                  workspaces:
                    description: Workspaces are those that it names.
                    items:
                      type: string
                    type: array
                required:
                - by
                - head
                - id
                - reviewers
                - steps
                - verb
                type: object
              atRest:
                description: AtRest is true when only news from outside can bring
                  more work.
                type: boolean
              author:
                description: Author is a user name on the forge.
                type: string
              base:
                description: Base is the branch that it is to be merged into.
                type: string
              baseCommit:
                description: BaseCommit is the commit of the base branch that previews
                  are merged onto.
                type: string
              baseIsDefault:
                description: BaseIsDefault is true when the repository's HEAD names
                  the base.
                type: boolean
              closed:
                description: Closed is true once it is merged or given up.
                type: boolean
              command:
                description: Command is the ID of the latest "magos plan" that a writer
                  gave for this head.
                format: int64
                type: integer
              commandFault:
                description: CommandFault says why the latest "magos plan" was not
                  followed.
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
              conversation:
                description: Conversation is what has come of its commands, where
                  a Project has applyBeforeMerge.
                properties:
                  atlantisHinted:
                    description: AtlantisHinted is true once a command for Atlantis
                      has had its hint.
                    type: boolean
                  commands:
                    description: Commands come oldest first.
                    items:
                      description: Command is a writer's "magos apply" or "magos unlock"
                        that has been read, and is yet to be answered.
                      properties:
                        by:
                          description: By is its author.
                          type: string
                        head:
                          description: Head is the commit that it was given for.
                          type: string
                        id:
                          description: ID is the comment's.
                          format: int64
                          type: integer
                        verb:
                          description: Verb is apply or unlock.
                          type: string
                        workspaces:
                          description: Workspaces are those that it names.
                          items:
                            type: string
                          type: array
                      required:
                      - by
                      - head
                      - id
                      - verb
                      type: object
                    type: array
                  count:
                    description: Count is the number of the latest reply.
                    format: int32
                    type: integer
                  hasApplied:
                    description: HasApplied is true once a "magos apply" has been
                      accepted.
                    type: boolean
                  replans:
                    additionalProperties:
                      format: int64
                      type: integer
                    description: Replans has, for each Workspace, the ID of the latest
                      "magos plan" that named it for this head.
                    type: object
                  replies:
                    description: Replies are those that the forge may not have yet.
                    items:
                      description: Reply is a comment that answers a command.
                      properties:
                        details:
                          description: Details may quote users' text.
                          items:
                            type: string
                          type: array
                        key:
                          description: Key tells it from all others, so that it is
                            written once.
                          type: string
                        number:
                          description: Number counts the pull request's replies.
                          format: int32
                          type: integer
                        text:
                          description: Text is the product's own, in Markdown.
                          type: string
                        to:
                          description: To is the author of the command.
                          type: string
                      required:
                      - key
                      - number
                      - text
                      - to
                      type: object
                    type: array
                  strangers:
                    description: Strangers are the people without write access who
                      have had their one reply.
                    items:
                      type: string
                    type: array
                type: object
              followers:
                description: Followers are the Workspaces that follow it or, once
                  it is closed, did.
                items:
                  type: string
                type: array
              fork:
                description: Fork is true when it comes from another repository.
                type: boolean
              format:
                description: Format numbers the layout of this status. It never falls,
                  so an earlier release cannot write over it.
                format: int32
                type: integer
              head:
                description: Head is its newest commit.
                type: string
              lastComment:
                description: LastComment is the ID of the newest comment that has
                  been read.
                format: int64
                type: integer
              merge:
                description: Merge is set once it has been merged.
                properties:
                  commit:
                    description: Commit is the commit that it made on the base.
                    type: string
                  quietSince:
                    description: QuietSince is set while no run is at work for it,
                      and some Workspace has had none.
                    format: date-time
                    type: string
                  reviewers:
                    description: Reviewers are those whose approval can release a
                      plan.
                    items:
                      type: string
                    type: array
                  time:
                    description: Time is the forge's.
                    format: date-time
                    type: string
                  unreviewed:
                    description: Unreviewed says why there are none.
                    type: string
                required:
                - time
                type: object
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
              outage:
                description: Outage is set while the forge or git does not answer
                  as it should.
                properties:
                  failures:
                    description: Failures counts them.
                    format: int32
                    type: integer
                  message:
                    description: Message is the latest failure.
                    type: string
                  retryTime:
                    description: RetryTime is the earliest time for the next call.
                    format: date-time
                    type: string
                required:
                - failures
                - message
                - retryTime
                type: object
              phase:
                description: Phase is the state in one word.
                type: string
              pipeline:
                description: Pipeline is the ID of the pipeline that GitLab shows
                  for it.
                format: int64
                type: integer
              queueCommit:
                description: QueueCommit is the commit that a merge queue has made
                  for it.
                type: string
              reason:
                description: Reason says, in one word, why the object is in this phase.
                type: string
              shown:
                description: Shown is set once the comment has shown every preview
                  of this head. Only later reviews count.
                properties:
                  earlier:
                    description: Earlier names those who had approved by then, within
                      the same tick of that clock.
                    items:
                      type: string
                    type: array
                  plans:
                    description: |-
                      Plans has a hash of each plan with changes, where a Project has applyBeforeMerge. Reviews also count for as long
                      as no other plan is shown, so that one Workspace's apply leaves them standing for the next.
                    items:
                      type: string
                    type: array
                  previews:
                    description: Previews is a hash of the head and of what each preview
                      found.
                    type: string
                  substance:
                    description: Substance is Previews without the variables that
                      no module declares. Reviews count for as long as it lasts.
                    type: string
                  time:
                    description: Time is the comment's, by the forge's clock.
                    format: date-time
                    type: string
                required:
                - previews
                - time
                type: object
              survey:
                description: Survey says what the merge would affect.
                properties:
                  key:
                    description: Key covers all that it was made from.
                    type: string
                  problems:
                    description: Problems explain the reason.
                    items:
                      type: string
                    type: array
                  reason:
                    description: Reason is set when nothing could be previewed, or
                      some files have errors.
                    type: string
                type: object
              title:
                description: Title is its author's text.
                type: string
              told:
                description: Told is what the comment and the commit status say.
                properties:
                  body:
                    description: Body is a hash of the comment as the forge stored
                      it.
                    type: string
                  checks:
                    description: Checks are the statuses of the head, of the merge
                      queue's commit and of the merge commit.
                    items:
                      description: Check is a commit status that has been sent, or
                        may have been.
                      properties:
                        commit:
                          description: Commit is the commit that has it.
                          type: string
                        description:
                          description: Description is its text.
                          type: string
                        pipeline:
                          description: Pipeline is the one that GitLab showed then.
                            Another needs the status again.
                          format: int64
                          type: integer
                        state:
                          description: State is empty while it is being sent.
                          type: string
                        subject:
                          description: Subject is apply for the status of the applies,
                            and empty for that of the previews.
                          type: string
                      required:
                      - commit
                      type: object
                    type: array
                  comment:
                    description: Comment is the comment's ID.
                    format: int64
                    type: integer
                  interim:
                    description: Interim counts the edits in a row that showed work
                      in progress.
                    format: int32
                    type: integer
                  news:
                    description: News counts the further comments. An odd one tells
                      of a failure, and the next that it is mended.
                    format: int32
                    type: integer
                  quietUntil:
                    description: QuietUntil holds the next such edit back.
                    format: date-time
                    type: string
                  refusal:
                    description: Refusal says why the forge did not take the status
                      of the applies.
                    type: string
                  replied:
                    description: Replied is the number of the latest reply that has
                      been written.
                    format: int32
                    type: integer
                  report:
                    description: Report is a hash of what the comment was made from.
                      It is empty when that is not known.
                    type: string
                  writer:
                    description: Writer is set while one replica writes to the forge.
                    properties:
                      until:
                        description: Until is when the turn ends.
                        format: date-time
                        type: string
                      version:
                        description: Version is the resourceVersion on which it took
                          the turn.
                        type: string
                    required:
                    - until
                    - version
                    type: object
                type: object
              updated:
                description: Updated changes whenever the forge says that it has.
                type: string
              url:
                description: URL is its page.
                type: string
              verdict:
                description: |-
                  Verdict is what its own previews make of the head: pending, success, failure or, when it has no say, cancelled.
                  A commit's status is the worst verdict of the pull requests that have it.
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
    selectableFields:
    - jsonPath: .status.head
    served: true
    storage: true
    subresources:
      status: {}

---
# magosproject.io_rollouts.yaml
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: rollouts.magosproject.io
spec:
  group: magosproject.io
  names:
    categories:
    - magos
    kind: Rollout
    listKind: RolloutList
    plural: rollouts
    singular: rollout
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .status.currentStep
      name: Step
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
        description: Rollout makes a Project's Workspaces apply each commit and each
          rotated value in steps.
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
            description: Spec holds the steps.
            properties:
              projectRef:
                description: ProjectRef is the Project's name, which is also the Rollout's.
                maxLength: 253
                minLength: 1
                type: string
              strategy:
                description: Strategy holds the steps.
                properties:
                  steps:
                    description: Steps run in order. A Workspace that several select
                      belongs to the first.
                    items:
                      description: RolloutStep is a group of Workspaces that run together.
                      properties:
                        name:
                          description: Name is for people.
                          minLength: 1
                          type: string
                        selector:
                          description: Selector picks the step's members among the
                            Project's Workspaces.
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
                      required:
                      - name
                      - selector
                      type: object
                    maxItems: 64
                    type: array
                type: object
            required:
            - projectRef
            type: object
          status:
            description: Status says how far the steps have come.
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
              currentStep:
                description: CurrentStep is the index, from 0, of the first step that
                  is not done, or the number of steps when all are.
                format: int32
                type: integer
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
              steps:
                description: Steps gives each step's progress.
                items:
                  description: StepStatus is one step's progress.
                  properties:
                    applied:
                      description: Applied is a hash of what the members of a finished
                        step have applied. Its change wakes the later steps.
                      type: string
                    done:
                      description: Done counts the members that have applied their
                        inputs.
                      format: int32
                      type: integer
                    failed:
                      description: Failed counts the members that have failed.
                      format: int32
                      type: integer
                    members:
                      description: Members counts the step's Workspaces.
                      format: int32
                      type: integer
                    name:
                      description: Name is the step's name.
                      type: string
                  required:
                  - done
                  - failed
                  - members
                  - name
                  type: object
                type: array
              unselected:
                description: Unselected names up to 100 members that no step selects.
                  They never run.
                items:
                  type: string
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
        x-kubernetes-validations:
        - message: spec.projectRef must equal the Rollout's own name
          rule: self.spec.projectRef == self.metadata.name
    served: true
    storage: true
    subresources:
      status: {}

---
# magosproject.io_runs.yaml
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: runs.magosproject.io
spec:
  group: magosproject.io
  names:
    categories:
    - magos
    kind: Run
    listKind: RunList
    plural: runs
    singular: run
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.workspace
      name: Workspace
      type: string
    - jsonPath: .spec.id
      name: ID
      type: string
    - jsonPath: .spec.kind
      name: Kind
      priority: 1
      type: string
    - jsonPath: .spec.trigger
      name: Trigger
      type: string
    - jsonPath: .status.result
      name: Result
      type: string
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
        description: Run records one plan and apply of a Workspace. Functions write
          its spec; runners report in its status.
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
            description: Spec is the runner's order, fixed when the run starts.
            properties:
              apply:
                description: Apply is added when the saved plan is released.
                properties:
                  acknowledged:
                    description: Acknowledged are the Audit violations that the approval
                      covers.
                    items:
                      description: Finding is what a policy, a check or a limit on
                        cost has to say of a plan. Its texts are users'.
                      properties:
                        action:
                          description: Action is Deny or Error, which block the plan;
                            Audit, which asks for approval; or Advisory.
                          type: string
                        existing:
                          description: Existing is true in a preview when the Workspace's
                            own latest checked plan had the finding too.
                          type: boolean
                        file:
                          description: File is a path from the repository's root.
                          type: string
                        line:
                          description: Line counts from 1 in that file.
                          format: int32
                          type: integer
                        message:
                          description: Message is its own message, or why it could
                            not be evaluated.
                          type: string
                        policy:
                          description: Policy is the name of the policy, of the check,
                            or of the Project that limits cost.
                          type: string
                        resource:
                          description: Resource is the address that it concerns.
                          type: string
                        rule:
                          description: Rule is the check's name for what it found.
                          type: string
                        source:
                          description: Source is Check or Cost. It is absent for a
                            policy.
                          type: string
                      required:
                      - message
                      - policy
                      type: object
                    type: array
                  approval:
                    description: Approval is set when a person released the plan.
                    properties:
                      approver:
                        description: Approver is set only when the API server or the
                          forge vouched for the name.
                        type: string
                      pullRequest:
                        description: PullRequest is the address of the pull request
                          whose review released the plan.
                        type: string
                      time:
                        description: Time is when the approval was seen.
                        format: date-time
                        type: string
                    required:
                    - time
                    type: object
                  freezes:
                    description: Freezes has the runner look for a freeze before it
                      applies.
                    properties:
                      projects:
                        description: Projects are those whose rules bind the Workspace.
                        items:
                          description: ProjectWindows is a Project's name and a copy
                            of its windows.
                          properties:
                            name:
                              description: Name is the Project's.
                              type: string
                            windows:
                              description: Windows are its windows.
                              items:
                                description: Window is a recurring span in which applies
                                  are allowed or denied.
                                properties:
                                  duration:
                                    description: Duration is how long it lasts by
                                      the zone's clocks, such as 90m, 8h30m or 2d.
                                    minLength: 2
                                    pattern: ^([0-9]{1,3}d)?([0-9]{1,4}h)?([0-9]{1,5}m)?$
                                    type: string
                                  kind:
                                    description: Kind is Allow or Deny. With any Allow
                                      window, applies start only within one. Deny
                                      wins.
                                    enum:
                                    - Allow
                                    - Deny
                                    type: string
                                  schedule:
                                    description: Schedule is a cron expression for
                                      its start.
                                    maxLength: 256
                                    minLength: 1
                                    type: string
                                  timezone:
                                    description: Timezone is an IANA time zone. It
                                      defaults to UTC.
                                    maxLength: 64
                                    type: string
                                required:
                                - duration
                                - kind
                                - schedule
                                type: object
                              type: array
                          required:
                          - name
                          type: object
                        type: array
                      systemNamespace:
                        description: SystemNamespace holds the Freezes of the whole
                          install.
                        type: string
                    required:
                    - systemNamespace
                    type: object
                  overriddenBy:
                    description: OverriddenBy is who let the run through the freezes.
                    type: string
                  planDigest:
                    description: PlanDigest is the digest that the saved plan must
                      have.
                    type: string
                  policies:
                    description: Policies are the policies selected now. The plan
                      is checked against them before it applies.
                    items:
                      description: Policy is a copy of a ValidatingPolicy.
                      properties:
                        name:
                          description: Name is the policy's name.
                          type: string
                        spec:
                          description: Spec is its spec.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - name
                      - spec
                      type: object
                    type: array
                required:
                - planDigest
                type: object
              backend:
                description: Backend is the ProviderConfig of context.backend.
                properties:
                  name:
                    description: Name is the ProviderConfig's name.
                    type: string
                  spec:
                    description: Spec is its spec.
                    properties:
                      config:
                        description: Config is the block's settings as a JSON object.
                          A string may hold ${{ secrets.NAME }} and {{ tfStateKey
                          }}.
                        type: string
                      env:
                        additionalProperties:
                          type: string
                        description: Env is added to the engine's environment.
                        type: object
                      inline:
                        description: |-
                          Inline is HCL added to the root module in place of the block that config would make. It may hold
                          {{ tfStateKey }}.
                        type: string
                      secrets:
                        description: Secrets are added to the engine's environment
                          by the kubelet.
                        items:
                          description: ProviderSecret is one key of a Secret, as an
                            environment variable.
                          properties:
                            name:
                              description: Name is the environment variable's name.
                              maxLength: 253
                              pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                              type: string
                            secretKeyRef:
                              description: SecretKeyRef is a key of a Secret in this
                                namespace.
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
                                  description: Optional drops the variable when the
                                    object or key is missing, instead of failing.
                                  type: boolean
                              required:
                              - key
                              - name
                              type: object
                          required:
                          - name
                          - secretKeyRef
                          type: object
                        maxItems: 64
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      source:
                        description: Source is the provider's address, such as hashicorp/aws.
                        type: string
                      type:
                        description: Type is the provider's local name, such as aws,
                          or the backend's type, such as s3.
                        maxLength: 64
                        pattern: ^[a-z][a-z0-9_-]*$
                        type: string
                      version:
                        description: Version is the provider's version constraint.
                        type: string
                    required:
                    - type
                    type: object
                required:
                - name
                - spec
                type: object
              checksEmptyPlan:
                description: ChecksEmptyPlan has a drift check run its checks even
                  if it finds nothing.
                type: boolean
              commit:
                description: Commit pins the run. Without it the runner resolves the
                  target revision itself.
                type: string
              costLimits:
                description: CostLimits are the Projects'.
                items:
                  description: CostLimit is a Project's CostRules as a run has them.
                  properties:
                    approveAbove:
                      description: |-
                        ApproveAbove has a plan wait for approval if it adds more than this to the monthly cost, in the currency of the
                        Project's infracost check, or if that check gives no cost.
                      format: int64
                      maximum: 1000000000
                      minimum: 0
                      type: integer
                    project:
                      description: Project is where it comes from.
                      type: string
                  required:
                  - approveAbove
                  - project
                  type: object
                type: array
              dependencies:
                description: Dependencies are those of a Terragrunt unit, as they
                  were known when the run started.
                properties:
                  outputs:
                    description: Outputs are the names that the unit reads from any
                      of them, in order, or * for all.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 1024
                    type: array
                  units:
                    description: Units are folders, from the repository's root, in
                      order.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 128
                    type: array
                type: object
              destroy:
                description: Destroy has become the kind.
                type: boolean
              expectedState:
                description: ExpectedState stops the run when the state has lost its
                  resources or has another lineage.
                properties:
                  backend:
                    description: Backend is the backend's type, or "default".
                    maxLength: 63
                    type: string
                  encryptedFor:
                    description: EncryptedFor is a hash of the inputs with which an
                      encrypted state was last written.
                    type: string
                  lineage:
                    description: Lineage is a hash of the state's lineage. It is empty
                      when there is no state.
                    pattern: ^[0-9a-f]{16}$
                    type: string
                  place:
                    description: Place is a hash of where in that backend the state
                      is. One Workspace at a time may own a place.
                    pattern: ^[0-9a-f]{16}$
                    type: string
                  resources:
                    description: Resources counts managed resource instances.
                    format: int32
                    type: integer
                  serial:
                    description: Serial is the engine's count of the state's changes.
                    format: int64
                    type: integer
                type: object
              fileVariables:
                description: FileVariables name the variables whose values do not
                  fit in the pod's environment.
                items:
                  type: string
                type: array
              files:
                description: Files are those of a pull request that is not merged.
                  They stand in for the commit.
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
              footprint:
                description: Footprint is that of the Workspace's earlier runs, to
                  which the pods are fitted.
                properties:
                  diskMiB:
                    description: DiskMiB is the disk to ask for, without the tools.
                    format: int32
                    minimum: 0
                    type: integer
                  memoryMiB:
                    description: 'MemoryMiB is the memory to ask for: the most that
                      its programs held together, with some room.'
                    format: int32
                    minimum: 0
                    type: integer
                  tools:
                    description: Tools are the providers and programs that it used,
                      but for those of the image and the tool folder.
                    items:
                      description: UsedTool is a tool that a run used.
                      properties:
                        from:
                          description: 'From says how the run got it: Package, Download,
                            Folder or OwnDownload.'
                          maxLength: 16
                          type: string
                        name:
                          description: Name is a provider's full address, or terraform,
                            opentofu or terragrunt.
                          maxLength: 200
                          type: string
                        platform:
                          description: Platform is written as the engines do, such
                            as linux_amd64.
                          maxLength: 32
                          type: string
                        sizeMiB:
                          description: SizeMiB is its size when unpacked.
                          format: int32
                          minimum: 0
                          type: integer
                        version:
                          description: Version is exact.
                          maxLength: 64
                          type: string
                      required:
                      - from
                      - name
                      - platform
                      - version
                      type: object
                    maxItems: 32
                    type: array
                type: object
              freezes:
                description: Freezes keep an empty plan from rewriting an encrypted
                  state.
                properties:
                  projects:
                    description: Projects are those whose rules bind the Workspace.
                    items:
                      description: ProjectWindows is a Project's name and a copy of
                        its windows.
                      properties:
                        name:
                          description: Name is the Project's.
                          type: string
                        windows:
                          description: Windows are its windows.
                          items:
                            description: Window is a recurring span in which applies
                              are allowed or denied.
                            properties:
                              duration:
                                description: Duration is how long it lasts by the
                                  zone's clocks, such as 90m, 8h30m or 2d.
                                minLength: 2
                                pattern: ^([0-9]{1,3}d)?([0-9]{1,4}h)?([0-9]{1,5}m)?$
                                type: string
                              kind:
                                description: Kind is Allow or Deny. With any Allow
                                  window, applies start only within one. Deny wins.
                                enum:
                                - Allow
                                - Deny
                                type: string
                              schedule:
                                description: Schedule is a cron expression for its
                                  start.
                                maxLength: 256
                                minLength: 1
                                type: string
                              timezone:
                                description: Timezone is an IANA time zone. It defaults
                                  to UTC.
                                maxLength: 64
                                type: string
                            required:
                            - duration
                            - kind
                            - schedule
                            type: object
                          type: array
                      required:
                      - name
                      type: object
                    type: array
                  systemNamespace:
                    description: SystemNamespace holds the Freezes of the whole install.
                    type: string
                required:
                - systemNamespace
                type: object
              gitAccess:
                description: GitAccess is for a repository that a forge Secret opens,
                  and for those of source.module and of inline modules.
                items:
                  description: GitAccess says which Secret opens a repository.
                  properties:
                    forge:
                      description: Forge is true for a forge Secret, which no pod
                        mounts. Each Job gets a token from it.
                      type: boolean
                    secret:
                      description: Secret is the Secret's name.
                      type: string
                    url:
                      description: URL is the repository's address, without a password.
                      type: string
                  required:
                  - secret
                  - url
                  type: object
                type: array
              id:
                description: ID is the run ID.
                type: string
              inputs:
                description: Inputs identifies what the run was started with.
                properties:
                  configuration:
                    description: Configuration covers the spec and its ProviderConfigs.
                    type: string
                  credentials:
                    description: Credentials is the version of the repository Secret.
                      Changing it only retries a failed run.
                    type: string
                  defaults:
                    description: Defaults covers the inherited settings that can change
                      a plan. Changing it starts no run.
                    type: string
                  dependencies:
                    description: Dependencies covers the outputs that it takes from
                      other Workspaces.
                    type: string
                  optional:
                    description: Optional lists the optional references that had their
                      source.
                    items:
                      description: OptionalSource is an optional reference whose source
                        exists.
                      properties:
                        key:
                          description: Key is set when the key is known to count.
                          type: string
                        kind:
                          description: Kind is Secret or ConfigMap.
                          type: string
                        name:
                          description: Name is the object's name.
                          type: string
                        uid:
                          description: UID tells the object from a later one of the
                            same name.
                          type: string
                      required:
                      - kind
                      - name
                      - uid
                      type: object
                    type: array
                  ref:
                    description: Ref covers the repository and the target revision.
                    type: string
                  sources:
                    description: Sources lists the Secrets and ConfigMaps that the
                      run reads.
                    items:
                      description: SourceVersion is one version of a Secret or a ConfigMap.
                      properties:
                        kind:
                          description: Kind is Secret or ConfigMap.
                          type: string
                        name:
                          description: Name is the object's name.
                          type: string
                        version:
                          description: Version is the object's resourceVersion.
                          type: string
                      required:
                      - kind
                      - name
                      - version
                      type: object
                    type: array
                  variables:
                    description: Variables covers the effective variables and the
                      versions of their sources.
                    type: string
                required:
                - configuration
                type: object
              kind:
                description: Kind is Reconcile, Destroy or Operation.
                type: string
              number:
                description: Number counts the Workspace's runs.
                format: int64
                type: integer
              operation:
                description: Operation is what a run of that kind carries out.
                properties:
                  description:
                    description: Description says what it does, once its plan has
                      masked that.
                    type: string
                  name:
                    description: Name is the Operation's.
                    type: string
                  spec:
                    description: |-
                      Spec is a copy. It has requestedBy only if the API server vouched for the name, and the state of a Rollback.
                      In a Workspace's status it lacks the addresses' keys and an import's ID.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  uid:
                    description: UID tells it from another of that name.
                    type: string
                required:
                - name
                - spec
                - uid
                type: object
              ownedPlace:
                description: |-
                  OwnedPlace is the place that the Workspace owned as the run started. An empty plan rewrites an encrypted state
                  only there.
                type: string
              policies:
                description: Policies are the ValidatingPolicies that check the plan.
                items:
                  description: Policy is a copy of a ValidatingPolicy.
                  properties:
                    name:
                      description: Name is the policy's name.
                      type: string
                    spec:
                      description: Spec is its spec.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - name
                  - spec
                  type: object
                type: array
              policy:
                description: Policy is the limit on this run's changes.
                enum:
                - observe
                - observe-only
                - create-only
                - apply
                - create-update-only
                - full-control
                type: string
              preview:
                description: Preview is set for a pull request's plan.
                properties:
                  findingKeys:
                    description: FindingKeys are the Workspace's.
                    type: string
                  inputs:
                    description: Inputs is that of the plan's identity, taken before
                      the Project replaced any credentials.
                    type: string
                  listsResources:
                    description: ListsResources asks for the addresses in the state,
                      in place of a plan.
                    type: boolean
                  masks:
                    description: Masks is true when earlier runs have left values
                      to keep masked.
                    type: boolean
                  noStateYet:
                    description: NoStateYet is true when the Workspace has never opened
                      its state.
                    type: boolean
                  parts:
                    description: Parts are those inputs one by one. They are set where
                      reviews release plans.
                    properties:
                      rest:
                        description: Rest covers all else.
                        type: string
                      variables:
                        additionalProperties:
                          type: string
                        description: Variables has one for each variable of a Variable
                          Set, by its name.
                        type: object
                    required:
                    - rest
                    type: object
                  source:
                    description: Source holds the commit's files, so that the pod
                      needs no way into the repository.
                    properties:
                      chunks:
                        description: Chunks counts the Secrets or ConfigMaps.
                        format: int32
                        maximum: 512
                        minimum: 0
                        type: integer
                      digest:
                        description: Digest is the SHA-256 of the compressed bytes,
                          in hex.
                        type: string
                      name:
                        description: Name is the object's key in S3. Otherwise the
                          chunks are the objects <name>-0, <name>-1 and so on.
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
                  states:
                    description: States are those that it may read with terraform_remote_state,
                      and that the merge would change.
                    items:
                      description: PlannedState says how the applies upstream of a
                        preview would change the outputs in one state.
                      properties:
                        given:
                          description: Given are the outputs whose new values are
                            among the Run's references.
                          items:
                            type: string
                          type: array
                        place:
                          description: Place is that of the state.
                          type: string
                        removed:
                          description: Removed are the outputs that the state would
                            no longer have.
                          items:
                            type: string
                          type: array
                        sensitive:
                          description: Sensitive are the outputs whose values are
                            kept from the preview.
                          items:
                            type: string
                          type: array
                        unknown:
                          description: Unknown are the outputs whose values are known
                            only after the apply.
                          items:
                            type: string
                          type: array
                        workspace:
                          description: Workspace is the one that would change it.
                          type: string
                      required:
                      - place
                      - workspace
                      type: object
                    type: array
                  withheld:
                    description: Withheld lists what could give the Workspace an identity,
                      and the preview goes without.
                    items:
                      type: string
                    type: array
                required:
                - inputs
                type: object
              producers:
                description: Producers are those of the dependencies that a Workspace
                  runs.
                items:
                  description: UnitProducer is the Workspace that runs a unit which
                    another depends on.
                  properties:
                    unit:
                      description: Unit is the unit's folder.
                      type: string
                    wait:
                      description: Wait says why its outputs cannot be used yet. Otherwise
                        they are among the Run's references.
                      type: string
                    workspace:
                      description: Workspace is the Workspace's name.
                      type: string
                  required:
                  - unit
                  - workspace
                  type: object
                type: array
              providers:
                description: Providers are the ProviderConfigs of context.providers.
                items:
                  description: NamedProviderConfig is a copy of a ProviderConfig.
                  properties:
                    name:
                      description: Name is the ProviderConfig's name.
                      type: string
                    spec:
                      description: Spec is its spec.
                      properties:
                        config:
                          description: Config is the block's settings as a JSON object.
                            A string may hold ${{ secrets.NAME }} and {{ tfStateKey
                            }}.
                          type: string
                        env:
                          additionalProperties:
                            type: string
                          description: Env is added to the engine's environment.
                          type: object
                        inline:
                          description: |-
                            Inline is HCL added to the root module in place of the block that config would make. It may hold
                            {{ tfStateKey }}.
                          type: string
                        secrets:
                          description: Secrets are added to the engine's environment
                            by the kubelet.
                          items:
                            description: ProviderSecret is one key of a Secret, as
                              an environment variable.
                            properties:
                              name:
                                description: Name is the environment variable's name.
                                maxLength: 253
                                pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                                type: string
                              secretKeyRef:
                                description: SecretKeyRef is a key of a Secret in
                                  this namespace.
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
                                    description: Optional drops the variable when
                                      the object or key is missing, instead of failing.
                                    type: boolean
                                required:
                                - key
                                - name
                                type: object
                            required:
                            - name
                            - secretKeyRef
                            type: object
                          maxItems: 64
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        source:
                          description: Source is the provider's address, such as hashicorp/aws.
                          type: string
                        type:
                          description: Type is the provider's local name, such as
                            aws, or the backend's type, such as s3.
                          maxLength: 64
                          pattern: ^[a-z][a-z0-9_-]*$
                          type: string
                        version:
                          description: Version is the provider's version constraint.
                          type: string
                      required:
                      - type
                      type: object
                  required:
                  - name
                  - spec
                  type: object
                type: array
              references:
                description: References say which Secret key holds each reference
                  in values, and each output of the producers.
                items:
                  description: ResolvedReference says where the value of one reference
                    is.
                  properties:
                    digest:
                      description: Digest is that of the output, as the run started.
                      type: string
                    json:
                      description: JSON is true when the value is stored as JSON.
                      type: boolean
                    "null":
                      description: Null is true when the value is null, and so is
                        not stored.
                      type: boolean
                    reference:
                      description: Reference is its canonical text, such as tfworkspace:network:outputs.id.
                      type: string
                    secret:
                      description: Secret holds the value.
                      properties:
                        key:
                          description: The key of the secret to select from.  Must
                            be a valid secret key.
                          type: string
                        name:
                          default: ""
                          description: |-
                            Name of the referent.
                            This field is effectively required, but due to backwards compatibility is
                            allowed to be empty. Instances of this type with an empty value here are
                            almost certainly wrong.
                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                          type: string
                        optional:
                          description: Specify whether the Secret or its key must
                            be defined
                          type: boolean
                      required:
                      - key
                      type: object
                      x-kubernetes-map-type: atomic
                    sensitive:
                      description: Sensitive is true when the value must not be shown.
                      type: boolean
                    shape:
                      description: Shape is that of the output.
                      type: string
                  required:
                  - reference
                  - secret
                  type: object
                type: array
              repositorySecret:
                description: RepositorySecret names the Secret with the git credentials.
                type: string
              requests:
                description: Requests are the one-shot annotations that the run answers.
                properties:
                  acceptState:
                    description: AcceptState is the value of accept-state.
                    type: string
                  reconcile:
                    description: Reconcile is the value of reconcile-request.
                    type: string
                  restoreState:
                    description: RestoreState is the value of restore-state.
                    type: string
                  unlock:
                    description: Unlock is the value of unlock.
                    type: string
                type: object
              requiredPolicies:
                description: RequiredPolicies are the selectors of the Projects' requiredValidation.
                items:
                  description: |-
                    A label selector is a label query over a set of resources. The result of matchLabels and
                    matchExpressions are ANDed. An empty label selector matches all objects. A null
                    label selector matches no objects.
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
                type: array
              restore:
                description: Restore is a rescued state to push to the backend before
                  planning.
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
              reviewable:
                description: Reviewable is true when a review may release the plan,
                  whose runner then gets the review key.
                type: boolean
              rotationVariables:
                additionalProperties:
                  format: int64
                  type: integer
                description: RotationVariables has the number that each had then.
                  A preview gets those, whatever stands in for its Secrets.
                type: object
              rotations:
                description: Rotations is the Workspace's evidence as the run started,
                  for its numbers and its confirmations.
                items:
                  description: SecretEvidence is what a run found out about one key
                    of a Secret. Nothing in it is derived from a value.
                  properties:
                    confirmed:
                      description: Confirmed is true once a person has answered for
                        an unconfirmed rotation.
                      type: boolean
                    key:
                      description: Key is empty for a Secret that no module is given,
                        such as a repository's.
                      type: string
                    moreResources:
                      description: MoreResources counts the rest.
                      format: int32
                      type: integer
                    outputDigest:
                      description: OutputDigest stands in for the version, when the
                        run took the key as another Workspace's output.
                      type: string
                    outputs:
                      description: Outputs may pass the value on to other Workspaces.
                      items:
                        type: string
                      type: array
                    resources:
                      description: Resources are the first masked addresses that hold
                        an old value, or may.
                      items:
                        type: string
                      type: array
                    retired:
                      description: Retired is true when the Workspace is no longer
                        given the key, and may still hold its value.
                      type: boolean
                    rotation:
                      description: Rotation is the number that rises when the key's
                        value changes.
                      format: int64
                      type: integer
                    secret:
                      description: Secret is the Secret's name.
                      type: string
                    unused:
                      description: Unused is true when the key only fills a variable
                        that the module does not declare, so no rotation concerns
                        it.
                      type: boolean
                    verdict:
                      description: Verdict is current, old, unconfirmed or unknown.
                      type: string
                    version:
                      description: Version is the Secret's resourceVersion, when the
                        run had it as a source.
                      type: string
                  required:
                  - secret
                  - verdict
                  type: object
                type: array
              sensitiveInStates:
                description: SensitiveInStates names the sensitive outputs that the
                  module reads with terraform_remote_state.
                items:
                  type: string
                type: array
              steps:
                description: Steps are those of the Projects, and then the Workspace's
                  own.
                x-kubernetes-preserve-unknown-fields: true
              trigger:
                description: Trigger says what started the run.
                type: string
              unlockHost:
                description: UnlockHost is the host name of a runner that is confirmed
                  ended. A lock that it holds is released.
                type: string
              unlockID:
                description: UnlockID is a state lock that a person asked to release.
                type: string
              variableShapes:
                additionalProperties:
                  type: string
                description: VariableShapes has the shape of the output behind each
                  of the variables that takes one.
                type: object
              variables:
                description: Variables are the effective variables of the Variable
                  Sets.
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
                type: array
              void:
                description: |-
                  Void is true when the inputs changed before the Run could be written, or it stands in for a deleted one. No
                  runner may reserve it.
                type: boolean
              workspace:
                description: Workspace is the Workspace's name.
                type: string
              workspaceSpec:
                description: WorkspaceSpec is the Workspace's spec, with the Project's
                  validation filled in.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              workspaceUID:
                description: OwnerUID is that of the Workspace, the Preview or the
                  reading Operation that the Run belongs to.
                type: string
            required:
            - id
            - inputs
            - number
            - policy
            - trigger
            - workspace
            - workspaceSpec
            - workspaceUID
            type: object
            x-kubernetes-map-type: atomic
            x-kubernetes-validations:
            - message: a new Run must name its kind, which an earlier release may
                not know
              optionalOldSelf: true
              rule: oldSelf.hasValue() || has(self.kind)
          status:
            description: Status is what happened.
            properties:
              apply:
                description: Apply is the apply runner's reservation and report.
                properties:
                  endTime:
                    description: EndTime is when the verdict was given.
                    format: date-time
                    type: string
                  format:
                    description: |-
                      Format is set with the verdict Cancelled. An earlier release leaves it out, so it cannot cancel a run that it
                      misreads.
                    format: int32
                    type: integer
                  host:
                    description: Host is the host name that the engine's locks carry,
                      when that name is the pod's alone.
                    type: string
                  log:
                    description: Log is the redacted log.
                    properties:
                      chunks:
                        description: Chunks counts the Secrets or ConfigMaps.
                        format: int32
                        maximum: 512
                        minimum: 0
                        type: integer
                      digest:
                        description: Digest is the SHA-256 of the compressed bytes,
                          in hex.
                        type: string
                      name:
                        description: Name is the object's key in S3. Otherwise the
                          chunks are the objects <name>-0, <name>-1 and so on.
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
                  message:
                    description: Message is the cause of a failure, in the engine's
                      own words where it has any.
                    type: string
                  pod:
                    description: Pod is the pod that reserved the phase.
                    type: string
                  process:
                    description: Process is a random ID that tells the runner from
                      another process of the same pod.
                    type: string
                  startTime:
                    description: StartTime is when the phase was reserved.
                    format: date-time
                    type: string
                  verdict:
                    description: Verdict is Succeeded, Failed, Refused, Frozen, StateChanged,
                      Awaiting, Excluded or Cancelled.
                    type: string
                type: object
                x-kubernetes-validations:
                - message: an earlier release may not cancel a run
                  optionalOldSelf: true
                  rule: oldSelf.hasValue() || has(self.format) || !has(self.verdict)
                    || self.verdict != 'Cancelled'
              author:
                description: Author is the name that the commit gives.
                type: string
              changes:
                description: Changes are the plan's first changes, each an action
                  and an address.
                items:
                  type: string
                type: array
              changesDigest:
                description: ChangesDigest is a keyed hash of the unmasked changes.
                  It is set where reviews release plans.
                maxLength: 64
                type: string
              checksSkipped:
                description: ChecksSkipped is true for a drift check that found nothing,
                  and so ran none of its checks.
                type: boolean
              commit:
                description: Commit is the commit that was planned.
                type: string
              costs:
                description: Costs are the checks' estimates, those of Projects first.
                items:
                  description: Cost is a check's estimate for a month, in hundredths
                    of its currency.
                  properties:
                    changeCents:
                      description: ChangeCents is what the plan adds. It is negative
                        for a saving.
                      format: int64
                      type: integer
                    check:
                      description: Check is the step that gave it.
                      type: string
                    currency:
                      description: Currency is a code of three letters.
                      pattern: ^[A-Z]{3}$
                      type: string
                    project:
                      description: Project is that step's. It is empty for the Workspace's
                        own, which no limit goes by.
                      type: string
                    totalCents:
                      description: TotalCents is the cost after the apply.
                      format: int64
                      type: integer
                    unpriced:
                      description: Unpriced counts the resources that the estimate
                        leaves out.
                      format: int32
                      type: integer
                  required:
                  - changeCents
                  - check
                  - currency
                  type: object
                maxItems: 64
                type: array
              defaultRef:
                description: DefaultRef is the ref that the repository's HEAD named.
                type: string
              defersStateReads:
                description: DefersStateReads is true when the plan leaves another
                  such read to the apply.
                type: boolean
              dependencies:
                description: Dependencies are what the Terragrunt unit takes from
                  other units. They are set only when they are not the spec's.
                properties:
                  outputs:
                    description: Outputs are the names that the unit reads from any
                      of them, in order, or * for all.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 1024
                    type: array
                  units:
                    description: Units are folders, from the repository's root, in
                      order.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 128
                    type: array
                type: object
              drift:
                description: Drift names the first resources that were changed outside
                  the engine. The summary counts them all.
                items:
                  type: string
                type: array
              endTime:
                description: EndTime is when the run ended.
                format: date-time
                type: string
              ephemeralVariables:
                description: EphemeralVariables are read again when the plan is applied.
                items:
                  type: string
                type: array
              failedSteps:
                description: FailedSteps names the AfterApply steps that failed.
                items:
                  maxLength: 40
                  type: string
                maxItems: 64
                type: array
              findingKeys:
                description: FindingKeys has a short hash of each finding, listed
                  or not.
                maxLength: 16384
                type: string
              footprint:
                description: Footprint is what the run has taken.
                properties:
                  diskMiB:
                    description: DiskMiB is the disk to ask for, without the tools.
                    format: int32
                    minimum: 0
                    type: integer
                  memoryMiB:
                    description: 'MemoryMiB is the memory to ask for: the most that
                      its programs held together, with some room.'
                    format: int32
                    minimum: 0
                    type: integer
                  tools:
                    description: Tools are the providers and programs that it used,
                      but for those of the image and the tool folder.
                    items:
                      description: UsedTool is a tool that a run used.
                      properties:
                        from:
                          description: 'From says how the run got it: Package, Download,
                            Folder or OwnDownload.'
                          maxLength: 16
                          type: string
                        name:
                          description: Name is a provider's full address, or terraform,
                            opentofu or terragrunt.
                          maxLength: 200
                          type: string
                        platform:
                          description: Platform is written as the engines do, such
                            as linux_amd64.
                          maxLength: 32
                          type: string
                        sizeMiB:
                          description: SizeMiB is its size when unpacked.
                          format: int32
                          minimum: 0
                          type: integer
                        version:
                          description: Version is exact.
                          maxLength: 64
                          type: string
                      required:
                      - from
                      - name
                      - platform
                      - version
                      type: object
                    maxItems: 32
                    type: array
                type: object
              lacksRoot:
                description: LacksRoot is true when the commit has no folder at source.path.
                type: boolean
              lock:
                description: Lock is the state lock that stopped the run.
                properties:
                  created:
                    description: Created is when the lock was taken, as the engine
                      prints it.
                    type: string
                  id:
                    description: ID is the value that the unlock annotation must have.
                    type: string
                  who:
                    description: Who is user@host of the lock's holder.
                    type: string
                required:
                - id
                type: object
              made:
                description: Made is what a failed apply changed. Without it, that
                  is not known.
                properties:
                  first:
                    description: First are the first 50.
                    items:
                      type: string
                    type: array
                  more:
                    description: More counts the rest.
                    format: int32
                    type: integer
                  packed:
                    description: Packed has the rest, a line each and gzipped, as
                      far as they fit in 48 KiB.
                    format: byte
                    type: string
                type: object
              message:
                description: Message explains the reason.
                type: string
              moreChanges:
                description: MoreChanges counts the rest.
                format: int32
                type: integer
              operation:
                description: Operation says what the run's Operation does, masked
                  as the changes are.
                type: string
              otherWorkspaces:
                description: OtherWorkspaces is set when the run has asked the backend
                  for its workspaces.
                properties:
                  more:
                    description: More counts the rest.
                    format: int32
                    type: integer
                  names:
                    description: Names are the first 256, in order.
                    items:
                      maxLength: 90
                      type: string
                    maxItems: 256
                    type: array
                type: object
              outputs:
                description: Outputs lists the outputs that the run published.
                items:
                  description: Output describes one output without its value.
                  properties:
                    digest:
                      description: Digest changes when the value does. It is keyed
                        with a value kept in the state, so it cannot be guessed from.
                      type: string
                    json:
                      description: JSON is true when the Secret holds the value as
                        JSON, and false when it is a string stored as it is.
                      type: boolean
                    name:
                      description: Name is the output's name, and its key in the outputs
                        Secret.
                      type: string
                    "null":
                      description: Null is true when the value is null. The Secret
                        then has no key for it.
                      type: boolean
                    sensitive:
                      description: Sensitive is true when the module marks the output
                        so, or it holds a secret that the run was given.
                      type: boolean
                    shape:
                      description: |-
                        Shape says which parts of a structured value are sets, lists and maps, since JSON does not. It holds no name
                        and no value.
                      type: string
                  required:
                  - digest
                  - name
                  type: object
                type: array
              packedChanges:
                description: PackedChanges has the rest, a line each and gzipped,
                  as far as they fit in 48 KiB.
                format: byte
                type: string
              partial:
                description: Partial says which changes a failed apply had made, and
                  which it had begun.
                type: string
              plan:
                description: Plan is the plan runner's reservation and report.
                properties:
                  endTime:
                    description: EndTime is when the verdict was given.
                    format: date-time
                    type: string
                  format:
                    description: |-
                      Format is set with the verdict Cancelled. An earlier release leaves it out, so it cannot cancel a run that it
                      misreads.
                    format: int32
                    type: integer
                  host:
                    description: Host is the host name that the engine's locks carry,
                      when that name is the pod's alone.
                    type: string
                  log:
                    description: Log is the redacted log.
                    properties:
                      chunks:
                        description: Chunks counts the Secrets or ConfigMaps.
                        format: int32
                        maximum: 512
                        minimum: 0
                        type: integer
                      digest:
                        description: Digest is the SHA-256 of the compressed bytes,
                          in hex.
                        type: string
                      name:
                        description: Name is the object's key in S3. Otherwise the
                          chunks are the objects <name>-0, <name>-1 and so on.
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
                  message:
                    description: Message is the cause of a failure, in the engine's
                      own words where it has any.
                    type: string
                  pod:
                    description: Pod is the pod that reserved the phase.
                    type: string
                  process:
                    description: Process is a random ID that tells the runner from
                      another process of the same pod.
                    type: string
                  startTime:
                    description: StartTime is when the phase was reserved.
                    format: date-time
                    type: string
                  verdict:
                    description: Verdict is Succeeded, Failed, Refused, Frozen, StateChanged,
                      Awaiting, Excluded or Cancelled.
                    type: string
                type: object
                x-kubernetes-validations:
                - message: an earlier release may not cancel a run
                  optionalOldSelf: true
                  rule: oldSelf.hasValue() || has(self.format) || !has(self.verdict)
                    || self.verdict != 'Cancelled'
              plannedOutputs:
                description: PlannedOutputs are those that a preview changes.
                items:
                  description: PlannedOutput is an output to which a plan gives another
                    value.
                  properties:
                    digest:
                      description: Digest changes when the value does. It is keyed
                        with a value kept in the state, so it cannot be guessed from.
                      type: string
                    json:
                      description: JSON is true when the Secret holds the value as
                        JSON, and false when it is a string stored as it is.
                      type: boolean
                    name:
                      description: Name is the output's name, and its key in the outputs
                        Secret.
                      type: string
                    "null":
                      description: Null is true when the value is null. The Secret
                        then has no key for it.
                      type: boolean
                    removed:
                      description: Removed is true when the module no longer has it.
                      type: boolean
                    sensitive:
                      description: Sensitive is true when the module marks the output
                        so, or it holds a secret that the run was given.
                      type: boolean
                    shape:
                      description: |-
                        Shape says which parts of a structured value are sets, lists and maps, since JSON does not. It holds no name
                        and no value.
                      type: string
                    unknown:
                      description: Unknown is true when the value, or a part of it,
                        is known only after the apply.
                      type: boolean
                  required:
                  - digest
                  - name
                  type: object
                maxItems: 1024
                type: array
              readablePlan:
                description: ReadablePlan is the plan by resource, as JSON, without
                  sensitive values.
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
              reason:
                description: Reason is the cause in one word.
                type: string
              releasedLock:
                description: ReleasedLock is a state lock that the run released.
                properties:
                  created:
                    description: Created is when the lock was taken, as the engine
                      prints it.
                    type: string
                  id:
                    description: ID is the value that the unlock annotation must have.
                    type: string
                  who:
                    description: Who is user@host of the lock's holder.
                    type: string
                required:
                - id
                type: object
              rescuedState:
                description: RescuedState is state that could not be saved to the
                  backend. It outlives the Run.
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
              resources:
                description: Resources are the first addresses in the state, from
                  a preview that lists them.
                items:
                  type: string
                type: array
              restored:
                description: Restored is true once spec.restore has been pushed to
                  the backend.
                type: boolean
              result:
                description: Result is Applied, NoChanges, Observed, Failed, Denied,
                  Rejected or Discarded.
                type: string
              reviewed:
                description: Reviewed is true when a person approved or rejected the
                  plan.
                type: boolean
              reviewer:
                description: Reviewer is that person, when the API server vouches
                  for the name.
                type: string
              savedPlan:
                description: SavedPlan is the plan with the files that its apply needs.
                  It is kept in Secrets, or in a bucket.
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
              secrets:
                description: 'Secrets is the evidence of which values the infrastructure
                  holds: as the plan found it, and then after the apply.'
                items:
                  description: SecretEvidence is what a run found out about one key
                    of a Secret. Nothing in it is derived from a value.
                  properties:
                    confirmed:
                      description: Confirmed is true once a person has answered for
                        an unconfirmed rotation.
                      type: boolean
                    key:
                      description: Key is empty for a Secret that no module is given,
                        such as a repository's.
                      type: string
                    moreResources:
                      description: MoreResources counts the rest.
                      format: int32
                      type: integer
                    outputDigest:
                      description: OutputDigest stands in for the version, when the
                        run took the key as another Workspace's output.
                      type: string
                    outputs:
                      description: Outputs may pass the value on to other Workspaces.
                      items:
                        type: string
                      type: array
                    resources:
                      description: Resources are the first masked addresses that hold
                        an old value, or may.
                      items:
                        type: string
                      type: array
                    retired:
                      description: Retired is true when the Workspace is no longer
                        given the key, and may still hold its value.
                      type: boolean
                    rotation:
                      description: Rotation is the number that rises when the key's
                        value changes.
                      format: int64
                      type: integer
                    secret:
                      description: Secret is the Secret's name.
                      type: string
                    unused:
                      description: Unused is true when the key only fills a variable
                        that the module does not declare, so no rotation concerns
                        it.
                      type: boolean
                    verdict:
                      description: Verdict is current, old, unconfirmed or unknown.
                      type: string
                    version:
                      description: Version is the Secret's resourceVersion, when the
                        run had it as a source.
                      type: string
                  required:
                  - secret
                  - verdict
                  type: object
                type: array
              state:
                description: State describes the state as the run last saw it.
                properties:
                  backend:
                    description: Backend is the backend's type, or "default".
                    maxLength: 63
                    type: string
                  encryptedFor:
                    description: EncryptedFor is a hash of the inputs with which an
                      encrypted state was last written.
                    type: string
                  lineage:
                    description: Lineage is a hash of the state's lineage. It is empty
                      when there is no state.
                    pattern: ^[0-9a-f]{16}$
                    type: string
                  place:
                    description: Place is a hash of where in that backend the state
                      is. One Workspace at a time may own a place.
                    pattern: ^[0-9a-f]{16}$
                    type: string
                  resources:
                    description: Resources counts managed resource instances.
                    format: int32
                    type: integer
                  serial:
                    description: Serial is the engine's count of the state's changes.
                    format: int64
                    type: integer
                type: object
              stateCopy:
                description: StateCopy is the state that an Operation read or, still
                  encrypted if it was, the one from before its edit.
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
              stateReads:
                description: StateReads are the states that the plan read with terraform_remote_state.
                items:
                  description: StateRead is a state that a module reads with terraform_remote_state.
                  properties:
                    outputs:
                      description: Outputs are the names that the module reads from
                        it, in order, or * for all.
                      items:
                        maxLength: 253
                        type: string
                      maxItems: 64
                      type: array
                    place:
                      description: Place is that of the state, as its own Workspace's
                        status has it.
                      pattern: ^[0-9a-f]{16}$
                      type: string
                    seen:
                      description: Seen is a fingerprint of those outputs, as their
                        Workspace last published them. Only a Workspace's status has
                        it.
                      type: string
                  required:
                  - place
                  type: object
                maxItems: 256
                type: array
              stateUnwritten:
                description: StateUnwritten is true when an encrypted state may still
                  be under an earlier key than this run's.
                type: boolean
              subject:
                description: Subject is the first line of its message.
                type: string
              summary:
                description: Summary counts the plan's changes.
                properties:
                  create:
                    description: Create counts new resources.
                    format: int32
                    type: integer
                  delete:
                    description: Delete counts resources destroyed.
                    format: int32
                    type: integer
                  digest:
                    description: Digest is the same for plans whose readable changes
                      are the same, but for old IDs and other computed values.
                    type: string
                  drifted:
                    description: Drifted counts the resources that were changed outside
                      the engine in a way that bears on the plan.
                    format: int32
                    type: integer
                  failedChecks:
                    description: FailedChecks counts the assertions of check blocks
                      that do not hold.
                    format: int32
                    type: integer
                  forget:
                    description: Forget counts resources dropped from the state and
                      left standing.
                    format: int32
                    type: integer
                  hasChanges:
                    description: HasChanges is true when applying the plan would change
                      resources, outputs or the state.
                    type: boolean
                  import:
                    description: Import counts resources adopted into the state.
                    format: int32
                    type: integer
                  invoke:
                    description: Invoke counts the actions that the apply runs.
                    format: int32
                    type: integer
                  leavesNothing:
                    description: LeavesNothing is true when the plan deletes or forgets
                      every resource, and makes none.
                    type: boolean
                  move:
                    description: Move counts resources that change their address.
                    format: int32
                    type: integer
                  outputs:
                    description: Outputs counts changed outputs.
                    format: int32
                    type: integer
                  replace:
                    description: Replace counts resources destroyed and made again.
                    format: int32
                    type: integer
                  update:
                    description: Update counts resources changed in place.
                    format: int32
                    type: integer
                  warnings:
                    description: Warnings counts the plan's other warnings, with identical
                      ones as one.
                    format: int32
                    type: integer
                type: object
              tree:
                description: Tree is a digest of all the commit's files.
                type: string
              unusedVariables:
                description: UnusedVariables are those of the Variable Sets that the
                  module neither declares nor names.
                items:
                  type: string
                type: array
              violations:
                description: Violations are what policies and checks found in the
                  plan when it was last checked.
                items:
                  description: Finding is what a policy, a check or a limit on cost
                    has to say of a plan. Its texts are users'.
                  properties:
                    action:
                      description: Action is Deny or Error, which block the plan;
                        Audit, which asks for approval; or Advisory.
                      type: string
                    existing:
                      description: Existing is true in a preview when the Workspace's
                        own latest checked plan had the finding too.
                      type: boolean
                    file:
                      description: File is a path from the repository's root.
                      type: string
                    line:
                      description: Line counts from 1 in that file.
                      format: int32
                      type: integer
                    message:
                      description: Message is its own message, or why it could not
                        be evaluated.
                      type: string
                    policy:
                      description: Policy is the name of the policy, of the check,
                        or of the Project that limits cost.
                      type: string
                    resource:
                      description: Resource is the address that it concerns.
                      type: string
                    rule:
                      description: Rule is the check's name for what it found.
                      type: string
                    source:
                      description: Source is Check or Cost. It is absent for a policy.
                      type: string
                  required:
                  - message
                  - policy
                  type: object
                type: array
              warnings:
                description: Warnings are faults that did not stop the run.
                items:
                  type: string
                type: array
              watch:
                description: Watch says which paths the plan depends on. Without it
                  every commit starts a run.
                properties:
                  contentDigest:
                    description: ContentDigest leaves out the paths that stand only
                      for names. It is set when there are any.
                    type: string
                  digest:
                    description: Digest covers the git objects at those paths.
                    type: string
                  paths:
                    description: Paths are files and folders, from the repository's
                      root. A slash at the end means only the names in a folder.
                    items:
                      type: string
                    type: array
                required:
                - digest
                - paths
                type: object
            type: object
            x-kubernetes-map-type: atomic
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .status.result
    served: true
    storage: true
    subresources:
      status: {}

---
# magosproject.io_variablesets.yaml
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

---
# magosproject.io_workspaces.yaml
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: workspaces.magosproject.io
spec:
  group: magosproject.io
  names:
    categories:
    - magos
    kind: Workspace
    listKind: WorkspaceList
    plural: workspaces
    shortNames:
    - ws
    singular: workspace
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.projectRef.name
      name: Project
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .status.currentRunID
      name: Run
      type: string
    - jsonPath: .status.observedRevision
      name: Revision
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
        description: Workspace is one Terraform or OpenTofu root module and its state,
          planned and applied whenever its inputs change.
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
            description: Spec says what to run and how.
            properties:
              allowEmpty:
                description: AllowEmpty lets a plan that leaves no resource apply
                  by itself.
                type: boolean
              annotations:
                additionalProperties:
                  type: string
                description: Annotations are put on the plan and apply pods.
                type: object
              apply:
                description: Apply holds settings for the apply Job alone.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations are put on this Job's pod, and win over
                      spec.annotations.
                    type: object
                  serviceAccountName:
                    description: ServiceAccountName is this Job's account, in place
                      of spec.serviceAccountName.
                    maxLength: 253
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                  timeoutSeconds:
                    description: TimeoutSeconds is how long the Job may run before
                      the engine is asked to stop. It defaults to 86400.
                    format: int64
                    minimum: 1
                    type: integer
                type: object
              autoApply:
                default: true
                description: AutoApply applies each plan without waiting for approval.
                type: boolean
              backend:
                description: Backend configures where state lives. A module with no
                  backend keeps it in a Secret in this namespace.
                properties:
                  config:
                    description: Config holds backend settings, as -backend-config
                      would. Pass credentials through pod.env instead.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  configFiles:
                    description: ConfigFiles are files of backend settings, from the
                      repository's root. A later one wins, then config.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 16
                    type: array
                  type:
                    description: Type, such as s3, replaces the module's own backend
                      block.
                    pattern: ^[a-z][a-z0-9_]*$
                    type: string
                type: object
              context:
                description: Context names the ProviderConfigs that configure providers
                  and the backend.
                properties:
                  backend:
                    description: Backend configures the state backend.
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
                  providers:
                    description: Providers each configure one provider.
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
                    maxItems: 32
                    type: array
                type: object
              deletionPolicy:
                default: Retain
                description: DeletionPolicy says whether deleting the Workspace keeps
                  or destroys its infrastructure.
                enum:
                - Retain
                - Destroy
                type: string
              discardStalePlan:
                default: false
                description: DiscardStalePlan throws a waiting plan away when a commit
                  or a changed variable outdates it.
                type: boolean
              files:
                description: Files are written into the root module before it is planned.
                items:
                  description: File is written into the root module.
                  properties:
                    binaryContent:
                      description: BinaryContent is the file's bytes, in base64.
                      format: byte
                      type: string
                    content:
                      description: Content is the file's text.
                      type: string
                    destination:
                      description: Destination is the file's path, from the root module's
                        folder.
                      maxLength: 1024
                      minLength: 1
                      type: string
                  required:
                  - destination
                  type: object
                  x-kubernetes-validations:
                  - message: set content or binaryContent, not both
                    rule: '!(has(self.content) && has(self.binaryContent))'
                maxItems: 256
                type: array
              plan:
                description: Plan holds settings for the plan Job alone.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations are put on this Job's pod, and win over
                      spec.annotations.
                    type: object
                  serviceAccountName:
                    description: ServiceAccountName is this Job's account, in place
                      of spec.serviceAccountName.
                    maxLength: 253
                    pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                    type: string
                  timeoutSeconds:
                    description: TimeoutSeconds is how long the Job may run before
                      the engine is asked to stop. It defaults to 86400.
                    format: int64
                    minimum: 1
                    type: integer
                type: object
              pod:
                description: Pod overrides parts of both runner pods.
                properties:
                  affinity:
                    description: Affinity holds the pod's scheduling rules.
                    properties:
                      nodeAffinity:
                        description: Describes node affinity scheduling rules for
                          the pod.
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              The scheduler will prefer to schedule pods to nodes that satisfy
                              the affinity expressions specified by this field, but it may choose
                              a node that violates one or more of the expressions. The node that is
                              most preferred is the one with the greatest sum of weights, i.e.
                              for each node that meets all of the scheduling requirements (resource
                              request, requiredDuringScheduling affinity expressions, etc.),
                              compute a sum by iterating through the elements of this field and adding
                              "weight" to the sum if the node matches the corresponding matchExpressions; the
                              node(s) with the highest sum are the most preferred.
                            items:
                              description: |-
                                An empty preferred scheduling term matches all objects with implicit weight 0
                                (i.e. it's a no-op). A null preferred scheduling term matches no objects (i.e. is also a no-op).
                              properties:
                                preference:
                                  description: A node selector term, associated with
                                    the corresponding weight.
                                  properties:
                                    matchExpressions:
                                      description: A list of node selector requirements
                                        by node's labels.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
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
                                    matchFields:
                                      description: A list of node selector requirements
                                        by node's fields.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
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
                                  type: object
                                  x-kubernetes-map-type: atomic
                                weight:
                                  description: Weight associated with matching the
                                    corresponding nodeSelectorTerm, in the range 1-100.
                                  format: int32
                                  type: integer
                              required:
                              - preference
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              If the affinity requirements specified by this field are not met at
                              scheduling time, the pod will not be scheduled onto the node.
                              If the affinity requirements specified by this field cease to be met
                              at some point during pod execution (e.g. due to an update), the system
                              may or may not try to eventually evict the pod from its node.
                            properties:
                              nodeSelectorTerms:
                                description: Required. A list of node selector terms.
                                  The terms are ORed.
                                items:
                                  description: |-
                                    A null or empty node selector term matches no objects. The requirements of
                                    them are ANDed.
                                    The TopologySelectorTerm type implements a subset of the NodeSelectorTerm.
                                  properties:
                                    matchExpressions:
                                      description: A list of node selector requirements
                                        by node's labels.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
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
                                    matchFields:
                                      description: A list of node selector requirements
                                        by node's fields.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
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
                                  type: object
                                  x-kubernetes-map-type: atomic
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - nodeSelectorTerms
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      podAffinity:
                        description: Describes pod affinity scheduling rules (e.g.
                          co-locate this pod in the same node, zone, etc. as some
                          other pod(s)).
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              The scheduler will prefer to schedule pods to nodes that satisfy
                              the affinity expressions specified by this field, but it may choose
                              a node that violates one or more of the expressions. The node that is
                              most preferred is the one with the greatest sum of weights, i.e.
                              for each node that meets all of the scheduling requirements (resource
                              request, requiredDuringScheduling affinity expressions, etc.),
                              compute a sum by iterating through the elements of this field and adding
                              "weight" to the sum if the node has pods which matches the corresponding podAffinityTerm; the
                              node(s) with the highest sum are the most preferred.
                            items:
                              description: The weights of all of the matched WeightedPodAffinityTerm
                                fields are added per-node to find the most preferred
                                node(s)
                              properties:
                                podAffinityTerm:
                                  description: Required. A pod affinity term, associated
                                    with the corresponding weight.
                                  properties:
                                    labelSelector:
                                      description: |-
                                        A label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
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
                                    matchLabelKeys:
                                      description: |-
                                        MatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                        Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        MismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                        Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        A label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                        null selector and null or empty namespaces list means "this pod's namespace".
                                        An empty selector ({}) matches all namespaces.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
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
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                        null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label with key topologyKey matches that of any node on which any of the
                                        selected pods is running.
                                        Empty topologyKey is not allowed.
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  description: |-
                                    weight associated with matching the corresponding podAffinityTerm,
                                    in the range 1-100.
                                  format: int32
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              If the affinity requirements specified by this field are not met at
                              scheduling time, the pod will not be scheduled onto the node.
                              If the affinity requirements specified by this field cease to be met
                              at some point during pod execution (e.g. due to a pod label update), the
                              system may or may not try to eventually evict the pod from its node.
                              When there are multiple elements, the lists of nodes corresponding to each
                              podAffinityTerm are intersected, i.e. all terms must be satisfied.
                            items:
                              description: |-
                                Defines a set of pods (namely those matching the labelSelector
                                relative to the given namespace(s)) that this pod should be
                                co-located (affinity) or not co-located (anti-affinity) with,
                                where co-located is defined as running on a node whose value of
                                the label with key <topologyKey> matches that of any node on which
                                a pod of the set of pods is running
                              properties:
                                labelSelector:
                                  description: |-
                                    A label query over a set of resources, in this case pods.
                                    If it's null, this PodAffinityTerm matches with no Pods.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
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
                                matchLabelKeys:
                                  description: |-
                                    MatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                    Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  description: |-
                                    MismatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                    Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  description: |-
                                    A label query over the set of namespaces that the term applies to.
                                    The term is applied to the union of the namespaces selected by this field
                                    and the ones listed in the namespaces field.
                                    null selector and null or empty namespaces list means "this pod's namespace".
                                    An empty selector ({}) matches all namespaces.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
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
                                namespaces:
                                  description: |-
                                    namespaces specifies a static list of namespace names that the term applies to.
                                    The term is applied to the union of the namespaces listed in this field
                                    and the ones selected by namespaceSelector.
                                    null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  description: |-
                                    This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                    the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                    whose value of the label with key topologyKey matches that of any node on which any of the
                                    selected pods is running.
                                    Empty topologyKey is not allowed.
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      podAntiAffinity:
                        description: Describes pod anti-affinity scheduling rules
                          (e.g. avoid putting this pod in the same node, zone, etc.
                          as some other pod(s)).
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              The scheduler will prefer to schedule pods to nodes that satisfy
                              the anti-affinity expressions specified by this field, but it may choose
                              a node that violates one or more of the expressions. The node that is
                              most preferred is the one with the greatest sum of weights, i.e.
                              for each node that meets all of the scheduling requirements (resource
                              request, requiredDuringScheduling anti-affinity expressions, etc.),
                              compute a sum by iterating through the elements of this field and subtracting
                              "weight" from the sum if the node has pods which matches the corresponding podAffinityTerm; the
                              node(s) with the highest sum are the most preferred.
                            items:
                              description: The weights of all of the matched WeightedPodAffinityTerm
                                fields are added per-node to find the most preferred
                                node(s)
                              properties:
                                podAffinityTerm:
                                  description: Required. A pod affinity term, associated
                                    with the corresponding weight.
                                  properties:
                                    labelSelector:
                                      description: |-
                                        A label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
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
                                    matchLabelKeys:
                                      description: |-
                                        MatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                        Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        MismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                        Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        A label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                        null selector and null or empty namespaces list means "this pod's namespace".
                                        An empty selector ({}) matches all namespaces.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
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
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                        null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label with key topologyKey matches that of any node on which any of the
                                        selected pods is running.
                                        Empty topologyKey is not allowed.
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  description: |-
                                    weight associated with matching the corresponding podAffinityTerm,
                                    in the range 1-100.
                                  format: int32
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              If the anti-affinity requirements specified by this field are not met at
                              scheduling time, the pod will not be scheduled onto the node.
                              If the anti-affinity requirements specified by this field cease to be met
                              at some point during pod execution (e.g. due to a pod label update), the
                              system may or may not try to eventually evict the pod from its node.
                              When there are multiple elements, the lists of nodes corresponding to each
                              podAffinityTerm are intersected, i.e. all terms must be satisfied.
                            items:
                              description: |-
                                Defines a set of pods (namely those matching the labelSelector
                                relative to the given namespace(s)) that this pod should be
                                co-located (affinity) or not co-located (anti-affinity) with,
                                where co-located is defined as running on a node whose value of
                                the label with key <topologyKey> matches that of any node on which
                                a pod of the set of pods is running
                              properties:
                                labelSelector:
                                  description: |-
                                    A label query over a set of resources, in this case pods.
                                    If it's null, this PodAffinityTerm matches with no Pods.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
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
                                matchLabelKeys:
                                  description: |-
                                    MatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                    Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  description: |-
                                    MismatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                    Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  description: |-
                                    A label query over the set of namespaces that the term applies to.
                                    The term is applied to the union of the namespaces selected by this field
                                    and the ones listed in the namespaces field.
                                    null selector and null or empty namespaces list means "this pod's namespace".
                                    An empty selector ({}) matches all namespaces.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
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
                                namespaces:
                                  description: |-
                                    namespaces specifies a static list of namespace names that the term applies to.
                                    The term is applied to the union of the namespaces listed in this field
                                    and the ones selected by namespaceSelector.
                                    null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  description: |-
                                    This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                    the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                    whose value of the label with key topologyKey matches that of any node on which any of the
                                    selected pods is running.
                                    Empty topologyKey is not allowed.
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                    type: object
                  env:
                    description: Env is added to the engine's environment. Names that
                      begin with MAGOS_ are reserved.
                    items:
                      description: EnvVar represents an environment variable present
                        in a Container.
                      properties:
                        name:
                          description: |-
                            Name of the environment variable.
                            May consist of any printable ASCII characters except '='.
                          type: string
                        value:
                          description: |-
                            Variable references $(VAR_NAME) are expanded
                            using the previously defined environment variables in the container and
                            any service environment variables. If a variable cannot be resolved,
                            the reference in the input string will be unchanged. Double $$ are reduced
                            to a single $, which allows for escaping the $(VAR_NAME) syntax: i.e.
                            "$$(VAR_NAME)" will produce the string literal "$(VAR_NAME)".
                            Escaped references will never be expanded, regardless of whether the variable
                            exists or not.
                            Defaults to "".
                          type: string
                        valueFrom:
                          description: Source for the environment variable's value.
                            Cannot be used if value is not empty.
                          properties:
                            configMapKeyRef:
                              description: Selects a key of a ConfigMap.
                              properties:
                                key:
                                  description: The key to select.
                                  type: string
                                name:
                                  default: ""
                                  description: |-
                                    Name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                                optional:
                                  description: Specify whether the ConfigMap or its
                                    key must be defined
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                            fieldRef:
                              description: |-
                                Selects a field of the pod: supports metadata.name, metadata.namespace, `metadata.labels['<KEY>']`, `metadata.annotations['<KEY>']`,
                                spec.nodeName, spec.serviceAccountName, status.hostIP, status.podIP, status.podIPs.
                              properties:
                                apiVersion:
                                  description: Version of the schema the FieldPath
                                    is written in terms of, defaults to "v1".
                                  type: string
                                fieldPath:
                                  description: Path of the field to select in the
                                    specified API version.
                                  type: string
                              required:
                              - fieldPath
                              type: object
                              x-kubernetes-map-type: atomic
                            fileKeyRef:
                              description: |-
                                FileKeyRef selects a key of the env file.
                                Requires the EnvFiles feature gate to be enabled.
                              properties:
                                key:
                                  description: |-
                                    The key within the env file. An invalid key will prevent the pod from starting.
                                    The keys defined within a source may consist of any printable ASCII characters except '='.
                                    During Alpha stage of the EnvFiles feature gate, the key size is limited to 128 characters.
                                  type: string
                                optional:
                                  default: false
                                  description: |-
                                    Specify whether the file or its key must be defined. If the file or key
                                    does not exist, then the env var is not published.
                                    If optional is set to true and the specified key does not exist,
                                    the environment variable will not be set in the Pod's containers.

                                    If optional is set to false and the specified key does not exist,
                                    an error will be returned during Pod creation.
                                  type: boolean
                                path:
                                  description: |-
                                    The path within the volume from which to select the file.
                                    Must be relative and may not contain the '..' path or start with '..'.
                                  type: string
                                volumeName:
                                  description: The name of the volume mount containing
                                    the env file.
                                  type: string
                              required:
                              - key
                              - path
                              - volumeName
                              type: object
                              x-kubernetes-map-type: atomic
                            resourceFieldRef:
                              description: |-
                                Selects a resource of the container: only resources limits and requests
                                (limits.cpu, limits.memory, limits.ephemeral-storage, requests.cpu, requests.memory and requests.ephemeral-storage) are currently supported.
                              properties:
                                containerName:
                                  description: 'Container name: required for volumes,
                                    optional for env vars'
                                  type: string
                                divisor:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: Specifies the output format of the
                                    exposed resources, defaults to "1"
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                                resource:
                                  description: 'Required: resource to select'
                                  type: string
                              required:
                              - resource
                              type: object
                              x-kubernetes-map-type: atomic
                            secretKeyRef:
                              description: Selects a key of a secret in the pod's
                                namespace
                              properties:
                                key:
                                  description: The key of the secret to select from.  Must
                                    be a valid secret key.
                                  type: string
                                name:
                                  default: ""
                                  description: |-
                                    Name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                                optional:
                                  description: Specify whether the Secret or its key
                                    must be defined
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                      required:
                      - name
                      type: object
                    type: array
                  envFrom:
                    description: EnvFrom adds whole Secrets and ConfigMaps to the
                      engine's environment.
                    items:
                      description: EnvFromSource represents the source of a set of
                        ConfigMaps or Secrets
                      properties:
                        configMapRef:
                          description: The ConfigMap to select from
                          properties:
                            name:
                              default: ""
                              description: |-
                                Name of the referent.
                                This field is effectively required, but due to backwards compatibility is
                                allowed to be empty. Instances of this type with an empty value here are
                                almost certainly wrong.
                                More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                              type: string
                            optional:
                              description: Specify whether the ConfigMap must be defined
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                        prefix:
                          description: |-
                            Optional text to prepend to the name of each environment variable.
                            May consist of any printable ASCII characters except '='.
                          type: string
                        secretRef:
                          description: The Secret to select from
                          properties:
                            name:
                              default: ""
                              description: |-
                                Name of the referent.
                                This field is effectively required, but due to backwards compatibility is
                                allowed to be empty. Instances of this type with an empty value here are
                                almost certainly wrong.
                                More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                              type: string
                            optional:
                              description: Specify whether the Secret must be defined
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                    type: array
                  image:
                    description: Image replaces the runner image. Build it from the
                      runner image.
                    type: string
                  imagePullSecrets:
                    description: ImagePullSecrets are used to pull the image.
                    items:
                      description: |-
                        LocalObjectReference contains enough information to let you locate the
                        referenced object inside the same namespace.
                      properties:
                        name:
                          default: ""
                          description: |-
                            Name of the referent.
                            This field is effectively required, but due to backwards compatibility is
                            allowed to be empty. Instances of this type with an empty value here are
                            almost certainly wrong.
                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                  labels:
                    additionalProperties:
                      type: string
                    description: Labels are added to the pod.
                    type: object
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: NodeSelector limits the nodes that the pod may run
                      on.
                    type: object
                  priorityClassName:
                    description: PriorityClassName is the pod's priority class.
                    type: string
                  resources:
                    description: Resources are the runner container's requests and
                      limits.
                    properties:
                      claims:
                        description: |-
                          Claims lists the names of resources, defined in spec.resourceClaims,
                          that are used by this container.

                          This field depends on the
                          DynamicResourceAllocation feature gate.

                          This field is immutable. It can only be set for containers.
                        items:
                          description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                          properties:
                            name:
                              description: |-
                                Name must match the name of one entry in pod.spec.resourceClaims of
                                the Pod where this field is used. It makes that resource available
                                inside a container.
                              type: string
                            request:
                              description: |-
                                Request is the name chosen for a request in the referenced claim.
                                If empty, everything from the claim is made available, otherwise
                                only the result of this request.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Limits describes the maximum amount of compute resources allowed.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Requests describes the minimum amount of compute resources required.
                          If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                          otherwise to an implementation-defined value. Requests cannot exceed Limits.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                    type: object
                  terminationGracePeriodSeconds:
                    description: TerminationGracePeriodSeconds is how long an interrupted
                      engine has to save its state and free its lock.
                    format: int64
                    minimum: 1
                    type: integer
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
                  volumeMounts:
                    description: VolumeMounts are added to the runner container.
                    items:
                      description: VolumeMount describes a mounting of a Volume within
                        a container.
                      properties:
                        mountPath:
                          description: |-
                            Path within the container at which the volume should be mounted.  Must
                            not contain ':'.
                          type: string
                        mountPropagation:
                          description: |-
                            mountPropagation determines how mounts are propagated from the host
                            to container and the other way around.
                            When not set, MountPropagationNone is used.
                            This field is beta in 1.10.
                            When RecursiveReadOnly is set to IfPossible or to Enabled, MountPropagation must be None or unspecified
                            (which defaults to None).
                          type: string
                        name:
                          description: This must match the Name of a Volume.
                          type: string
                        readOnly:
                          description: |-
                            Mounted read-only if true, read-write otherwise (false or unspecified).
                            Defaults to false.
                          type: boolean
                        recursiveReadOnly:
                          description: |-
                            RecursiveReadOnly specifies whether read-only mounts should be handled
                            recursively.

                            If ReadOnly is false, this field has no meaning and must be unspecified.

                            If ReadOnly is true, and this field is set to Disabled, the mount is not made
                            recursively read-only.  If this field is set to IfPossible, the mount is made
                            recursively read-only, if it is supported by the container runtime.  If this
                            field is set to Enabled, the mount is made recursively read-only if it is
                            supported by the container runtime, otherwise the pod will not be started and
                            an error will be generated to indicate the reason.

                            If this field is set to IfPossible or Enabled, MountPropagation must be set to
                            None (or be unspecified, which defaults to None).

                            If this field is not specified, it is treated as an equivalent of Disabled.
                          type: string
                        subPath:
                          description: |-
                            Path within the volume from which the container's volume should be mounted.
                            Defaults to "" (volume's root).
                          type: string
                        subPathExpr:
                          description: |-
                            Expanded path within the volume from which the container's volume should be mounted.
                            Behaves similarly to SubPath but environment variable references $(VAR_NAME) are expanded using the container's environment.
                            Defaults to "" (volume's root).
                            SubPathExpr and SubPath are mutually exclusive.
                          type: string
                      required:
                      - mountPath
                      - name
                      type: object
                    type: array
                  volumes:
                    description: Volumes are added to the pod.
                    items:
                      description: Volume represents a named volume in a pod that
                        may be accessed by any container in the pod.
                      properties:
                        awsElasticBlockStore:
                          description: |-
                            awsElasticBlockStore represents an AWS Disk resource that is attached to a
                            kubelet's host machine and then exposed to the pod.
                            Deprecated: AWSElasticBlockStore is deprecated. All operations for the in-tree
                            awsElasticBlockStore type are redirected to the ebs.csi.aws.com CSI driver.
                            More info: https://kubernetes.io/docs/concepts/storage/volumes#awselasticblockstore
                          properties:
                            fsType:
                              description: |-
                                fsType is the filesystem type of the volume that you want to mount.
                                Tip: Ensure that the filesystem type is supported by the host operating system.
                                Examples: "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#awselasticblockstore
                              type: string
                            partition:
                              description: |-
                                partition is the partition in the volume that you want to mount.
                                If omitted, the default is to mount by volume name.
                                Examples: For volume /dev/sda1, you specify the partition as "1".
                                Similarly, the volume partition for /dev/sda is "0" (or you can leave the property empty).
                              format: int32
                              type: integer
                            readOnly:
                              description: |-
                                readOnly value true will force the readOnly setting in VolumeMounts.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#awselasticblockstore
                              type: boolean
                            volumeID:
                              description: |-
                                volumeID is unique ID of the persistent disk resource in AWS (Amazon EBS volume).
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#awselasticblockstore
                              type: string
                          required:
                          - volumeID
                          type: object
                        azureDisk:
                          description: |-
                            azureDisk represents an Azure Data Disk mount on the host and bind mount to the pod.
                            Deprecated: AzureDisk is deprecated. All operations for the in-tree azureDisk type
                            are redirected to the disk.csi.azure.com CSI driver.
                          properties:
                            cachingMode:
                              description: 'cachingMode is the Host Caching mode:
                                None, Read Only, Read Write.'
                              type: string
                            diskName:
                              description: diskName is the Name of the data disk in
                                the blob storage
                              type: string
                            diskURI:
                              description: diskURI is the URI of data disk in the
                                blob storage
                              type: string
                            fsType:
                              default: ext4
                              description: |-
                                fsType is Filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                              type: string
                            kind:
                              description: 'kind expected values are Shared: multiple
                                blob disks per storage account  Dedicated: single
                                blob disk per storage account  Managed: azure managed
                                data disk (only in managed availability set). defaults
                                to shared'
                              type: string
                            readOnly:
                              default: false
                              description: |-
                                readOnly Defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                              type: boolean
                          required:
                          - diskName
                          - diskURI
                          type: object
                        azureFile:
                          description: |-
                            azureFile represents an Azure File Service mount on the host and bind mount to the pod.
                            Deprecated: AzureFile is deprecated. All operations for the in-tree azureFile type
                            are redirected to the file.csi.azure.com CSI driver.
                          properties:
                            readOnly:
                              description: |-
                                readOnly defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                              type: boolean
                            secretName:
                              description: secretName is the  name of secret that
                                contains Azure Storage Account Name and Key
                              type: string
                            shareName:
                              description: shareName is the azure share Name
                              type: string
                          required:
                          - secretName
                          - shareName
                          type: object
                        cephfs:
                          description: |-
                            cephFS represents a Ceph FS mount on the host that shares a pod's lifetime.
                            Deprecated: CephFS is deprecated and the in-tree cephfs type is no longer supported.
                          properties:
                            monitors:
                              description: |-
                                monitors is Required: Monitors is a collection of Ceph monitors
                                More info: https://examples.k8s.io/volumes/cephfs/README.md#how-to-use-it
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            path:
                              description: 'path is Optional: Used as the mounted
                                root, rather than the full Ceph tree, default is /'
                              type: string
                            readOnly:
                              description: |-
                                readOnly is Optional: Defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                                More info: https://examples.k8s.io/volumes/cephfs/README.md#how-to-use-it
                              type: boolean
                            secretFile:
                              description: |-
                                secretFile is Optional: SecretFile is the path to key ring for User, default is /etc/ceph/user.secret
                                More info: https://examples.k8s.io/volumes/cephfs/README.md#how-to-use-it
                              type: string
                            secretRef:
                              description: |-
                                secretRef is Optional: SecretRef is reference to the authentication secret for User, default is empty.
                                More info: https://examples.k8s.io/volumes/cephfs/README.md#how-to-use-it
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    Name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            user:
                              description: |-
                                user is optional: User is the rados user name, default is admin
                                More info: https://examples.k8s.io/volumes/cephfs/README.md#how-to-use-it
                              type: string
                          required:
                          - monitors
                          type: object
                        cinder:
                          description: |-
                            cinder represents a cinder volume attached and mounted on kubelets host machine.
                            Deprecated: Cinder is deprecated. All operations for the in-tree cinder type
                            are redirected to the cinder.csi.openstack.org CSI driver.
                            More info: https://examples.k8s.io/mysql-cinder-pd/README.md
                          properties:
                            fsType:
                              description: |-
                                fsType is the filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Examples: "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                More info: https://examples.k8s.io/mysql-cinder-pd/README.md
                              type: string
                            readOnly:
                              description: |-
                                readOnly defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                                More info: https://examples.k8s.io/mysql-cinder-pd/README.md
                              type: boolean
                            secretRef:
                              description: |-
                                secretRef is optional: points to a secret object containing parameters used to connect
                                to OpenStack.
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    Name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            volumeID:
                              description: |-
                                volumeID used to identify the volume in cinder.
                                More info: https://examples.k8s.io/mysql-cinder-pd/README.md
                              type: string
                          required:
                          - volumeID
                          type: object
                        configMap:
                          description: configMap represents a configMap that should
                            populate this volume
                          properties:
                            defaultMode:
                              description: |-
                                defaultMode is optional: mode bits used to set permissions on created files by default.
                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                Defaults to 0644.
                                Directories within the path are not affected by this setting.
                                This might be in conflict with other options that affect the file
                                mode, like fsGroup, and the result can be other mode bits set.
                              format: int32
                              type: integer
                            items:
                              description: |-
                                items if unspecified, each key-value pair in the Data field of the referenced
                                ConfigMap will be projected into the volume as a file whose name is the
                                key and content is the value. If specified, the listed keys will be
                                projected into the specified paths, and unlisted keys will not be
                                present. If a key is specified which is not present in the ConfigMap,
                                the volume setup will error unless it is marked optional. Paths must be
                                relative and may not contain the '..' path or start with '..'.
                              items:
                                description: Maps a string key to a path within a
                                  volume.
                                properties:
                                  key:
                                    description: key is the key to project.
                                    type: string
                                  mode:
                                    description: |-
                                      mode is Optional: mode bits used to set permissions on this file.
                                      Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                      YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                      If not specified, the volume defaultMode will be used.
                                      This might be in conflict with other options that affect the file
                                      mode, like fsGroup, and the result can be other mode bits set.
                                    format: int32
                                    type: integer
                                  path:
                                    description: |-
                                      path is the relative path of the file to map the key to.
                                      May not be an absolute path.
                                      May not contain the path element '..'.
                                      May not start with the string '..'.
                                    type: string
                                required:
                                - key
                                - path
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            name:
                              default: ""
                              description: |-
                                Name of the referent.
                                This field is effectively required, but due to backwards compatibility is
                                allowed to be empty. Instances of this type with an empty value here are
                                almost certainly wrong.
                                More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                              type: string
                            optional:
                              description: optional specify whether the ConfigMap
                                or its keys must be defined
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                        csi:
                          description: csi (Container Storage Interface) represents
                            ephemeral storage that is handled by certain external
                            CSI drivers.
                          properties:
                            driver:
                              description: |-
                                driver is the name of the CSI driver that handles this volume.
                                Consult with your admin for the correct name as registered in the cluster.
                              type: string
                            fsType:
                              description: |-
                                fsType to mount. Ex. "ext4", "xfs", "ntfs".
                                If not provided, the empty value is passed to the associated CSI driver
                                which will determine the default filesystem to apply.
                              type: string
                            nodePublishSecretRef:
                              description: |-
                                nodePublishSecretRef is a reference to the secret object containing
                                sensitive information to pass to the CSI driver to complete the CSI
                                NodePublishVolume and NodeUnpublishVolume calls.
                                This field is optional, and  may be empty if no secret is required. If the
                                secret object contains more than one secret, all secret references are passed.
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    Name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            readOnly:
                              description: |-
                                readOnly specifies a read-only configuration for the volume.
                                Defaults to false (read/write).
                              type: boolean
                            volumeAttributes:
                              additionalProperties:
                                type: string
                              description: |-
                                volumeAttributes stores driver-specific properties that are passed to the CSI
                                driver. Consult your driver's documentation for supported values.
                              type: object
                          required:
                          - driver
                          type: object
                        downwardAPI:
                          description: downwardAPI represents downward API about the
                            pod that should populate this volume
                          properties:
                            defaultMode:
                              description: |-
                                Optional: mode bits to use on created files by default. Must be a
                                Optional: mode bits used to set permissions on created files by default.
                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                Defaults to 0644.
                                Directories within the path are not affected by this setting.
                                This might be in conflict with other options that affect the file
                                mode, like fsGroup, and the result can be other mode bits set.
                              format: int32
                              type: integer
                            items:
                              description: Items is a list of downward API volume
                                file
                              items:
                                description: DownwardAPIVolumeFile represents information
                                  to create the file containing the pod field
                                properties:
                                  fieldRef:
                                    description: 'Required: Selects a field of the
                                      pod: only annotations, labels, name, namespace
                                      and uid are supported.'
                                    properties:
                                      apiVersion:
                                        description: Version of the schema the FieldPath
                                          is written in terms of, defaults to "v1".
                                        type: string
                                      fieldPath:
                                        description: Path of the field to select in
                                          the specified API version.
                                        type: string
                                    required:
                                    - fieldPath
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  mode:
                                    description: |-
                                      Optional: mode bits used to set permissions on this file, must be an octal value
                                      between 0000 and 0777 or a decimal value between 0 and 511.
                                      YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                      If not specified, the volume defaultMode will be used.
                                      This might be in conflict with other options that affect the file
                                      mode, like fsGroup, and the result can be other mode bits set.
                                    format: int32
                                    type: integer
                                  path:
                                    description: 'Required: Path is  the relative
                                      path name of the file to be created. Must not
                                      be absolute or contain the ''..'' path. Must
                                      be utf-8 encoded. The first item of the relative
                                      path must not start with ''..'''
                                    type: string
                                  resourceFieldRef:
                                    description: |-
                                      Selects a resource of the container: only resources limits and requests
                                      (limits.cpu, limits.memory, requests.cpu and requests.memory) are currently supported.
                                    properties:
                                      containerName:
                                        description: 'Container name: required for
                                          volumes, optional for env vars'
                                        type: string
                                      divisor:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        description: Specifies the output format of
                                          the exposed resources, defaults to "1"
                                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                        x-kubernetes-int-or-string: true
                                      resource:
                                        description: 'Required: resource to select'
                                        type: string
                                    required:
                                    - resource
                                    type: object
                                    x-kubernetes-map-type: atomic
                                required:
                                - path
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        emptyDir:
                          description: |-
                            emptyDir represents a temporary directory that shares a pod's lifetime.
                            More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                          properties:
                            medium:
                              description: |-
                                medium represents what type of storage medium should back this directory.
                                The default is "" which means to use the node's default medium.
                                Must be an empty string (default) or Memory.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                              type: string
                            sizeLimit:
                              anyOf:
                              - type: integer
                              - type: string
                              description: |-
                                sizeLimit is the total amount of local storage required for this EmptyDir volume.
                                The size limit is also applicable for memory medium.
                                The maximum usage on memory medium EmptyDir would be the minimum value between
                                the SizeLimit specified here and the sum of memory limits of all containers in a pod.
                                The default is nil which means that the limit is undefined.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                          type: object
                        ephemeral:
                          description: |-
                            ephemeral represents a volume that is handled by a cluster storage driver.
                            The volume's lifecycle is tied to the pod that defines it - it will be created before the pod starts,
                            and deleted when the pod is removed.

                            Use this if:
                            a) the volume is only needed while the pod runs,
                            b) features of normal volumes like restoring from snapshot or capacity
                               tracking are needed,
                            c) the storage driver is specified through a storage class, and
                            d) the storage driver supports dynamic volume provisioning through
                               a PersistentVolumeClaim (see EphemeralVolumeSource for more
                               information on the connection between this volume type
                               and PersistentVolumeClaim).

                            Use PersistentVolumeClaim or one of the vendor-specific
                            APIs for volumes that persist for longer than the lifecycle
                            of an individual pod.

                            Use CSI for light-weight local ephemeral volumes if the CSI driver is meant to
                            be used that way - see the documentation of the driver for
                            more information.

                            A pod can use both types of ephemeral volumes and
                            persistent volumes at the same time.
                          properties:
                            volumeClaimTemplate:
                              description: |-
                                Will be used to create a stand-alone PVC to provision the volume.
                                The pod in which this EphemeralVolumeSource is embedded will be the
                                owner of the PVC, i.e. the PVC will be deleted together with the
                                pod.  The name of the PVC will be `<pod name>-<volume name>` where
                                `<volume name>` is the name from the `PodSpec.Volumes` array
                                entry. Pod validation will reject the pod if the concatenated name
                                is not valid for a PVC (for example, too long).

                                An existing PVC with that name that is not owned by the pod
                                will *not* be used for the pod to avoid using an unrelated
                                volume by mistake. Starting the pod is then blocked until
                                the unrelated PVC is removed. If such a pre-created PVC is
                                meant to be used by the pod, the PVC has to updated with an
                                owner reference to the pod once the pod exists. Normally
                                this should not be necessary, but it may be useful when
                                manually reconstructing a broken cluster.

                                This field is read-only and no changes will be made by Kubernetes
                                to the PVC after it has been created.

                                Required, must not be nil.
                              properties:
                                metadata:
                                  description: |-
                                    May contain labels and annotations that will be copied into the PVC
                                    when creating it. No other fields are allowed and will be rejected during
                                    validation.
                                  type: object
                                spec:
                                  description: |-
                                    The specification for the PersistentVolumeClaim. The entire content is
                                    copied unchanged into the PVC that gets created from this
                                    template. The same fields as in a PersistentVolumeClaim
                                    are also valid here.
                                  properties:
                                    accessModes:
                                      description: |-
                                        accessModes contains the desired access modes the volume should have.
                                        More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#access-modes-1
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    dataSource:
                                      description: |-
                                        dataSource field can be used to specify either:
                                        * An existing VolumeSnapshot object (snapshot.storage.k8s.io/VolumeSnapshot)
                                        * An existing PVC (PersistentVolumeClaim)
                                        If the provisioner or an external controller can support the specified data source,
                                        it will create a new volume based on the contents of the specified data source.
                                        When the AnyVolumeDataSource feature gate is enabled, dataSource contents will be copied to dataSourceRef,
                                        and dataSourceRef contents will be copied to dataSource when dataSourceRef.namespace is not specified.
                                        If the namespace is specified, then dataSourceRef will not be copied to dataSource.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup is the group for the resource being referenced.
                                            If APIGroup is not specified, the specified Kind must be in the core API group.
                                            For any other third-party types, APIGroup is required.
                                          type: string
                                        kind:
                                          description: Kind is the type of resource
                                            being referenced
                                          type: string
                                        name:
                                          description: Name is the name of resource
                                            being referenced
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    dataSourceRef:
                                      description: |-
                                        dataSourceRef specifies the object from which to populate the volume with data, if a non-empty
                                        volume is desired. This may be any object from a non-empty API group (non
                                        core object) or a PersistentVolumeClaim object.
                                        When this field is specified, volume binding will only succeed if the type of
                                        the specified object matches some installed volume populator or dynamic
                                        provisioner.
                                        This field will replace the functionality of the dataSource field and as such
                                        if both fields are non-empty, they must have the same value. For backwards
                                        compatibility, when namespace isn't specified in dataSourceRef,
                                        both fields (dataSource and dataSourceRef) will be set to the same
                                        value automatically if one of them is empty and the other is non-empty.
                                        When namespace is specified in dataSourceRef,
                                        dataSource isn't set to the same value and must be empty.
                                        There are three important differences between dataSource and dataSourceRef:
                                        * While dataSource only allows two specific types of objects, dataSourceRef
                                          allows any non-core object, as well as PersistentVolumeClaim objects.
                                        * While dataSource ignores disallowed values (dropping them), dataSourceRef
                                          preserves all values, and generates an error if a disallowed value is
                                          specified.
                                        * While dataSource only allows local objects, dataSourceRef allows objects
                                          in any namespaces.
                                        (Beta) Using this field requires the AnyVolumeDataSource feature gate to be enabled.
                                        (Alpha) Using the namespace field of dataSourceRef requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup is the group for the resource being referenced.
                                            If APIGroup is not specified, the specified Kind must be in the core API group.
                                            For any other third-party types, APIGroup is required.
                                          type: string
                                        kind:
                                          description: Kind is the type of resource
                                            being referenced
                                          type: string
                                        name:
                                          description: Name is the name of resource
                                            being referenced
                                          type: string
                                        namespace:
                                          description: |-
                                            Namespace is the namespace of resource being referenced
                                            Note that when a namespace is specified, a gateway.networking.k8s.io/ReferenceGrant object is required in the referent namespace to allow that namespace's owner to accept the reference. See the ReferenceGrant documentation for details.
                                            (Alpha) This field requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    resources:
                                      description: |-
                                        resources represents the minimum resources the volume should have.
                                        Users are allowed to specify resource requirements
                                        that are lower than previous value but must still be higher than capacity recorded in the
                                        status field of the claim.
                                        More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#resources
                                      properties:
                                        limits:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          description: |-
                                            Limits describes the maximum amount of compute resources allowed.
                                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                          type: object
                                        requests:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          description: |-
                                            Requests describes the minimum amount of compute resources required.
                                            If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                                            otherwise to an implementation-defined value. Requests cannot exceed Limits.
                                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                          type: object
                                      type: object
                                    selector:
                                      description: selector is a label query over
                                        volumes to consider for binding.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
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
                                    storageClassName:
                                      description: |-
                                        storageClassName is the name of the StorageClass required by the claim.
                                        More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#class-1
                                      type: string
                                    volumeAttributesClassName:
                                      description: |-
                                        volumeAttributesClassName may be used to set the VolumeAttributesClass used by this claim.
                                        If specified, the CSI driver will create or update the volume with the attributes defined
                                        in the corresponding VolumeAttributesClass. This has a different purpose than storageClassName,
                                        it can be changed after the claim is created. An empty string or nil value indicates that no
                                        VolumeAttributesClass will be applied to the claim. If the claim enters an Infeasible error state,
                                        this field can be reset to its previous value (including nil) to cancel the modification.
                                        If the resource referred to by volumeAttributesClass does not exist, this PersistentVolumeClaim will be
                                        set to a Pending state, as reflected by the modifyVolumeStatus field, until such as a resource
                                        exists.
                                        More info: https://kubernetes.io/docs/concepts/storage/volume-attributes-classes/
                                      type: string
                                    volumeMode:
                                      description: |-
                                        volumeMode defines what type of volume is required by the claim.
                                        Value of Filesystem is implied when not included in claim spec.
                                      type: string
                                    volumeName:
                                      description: volumeName is the binding reference
                                        to the PersistentVolume backing this claim.
                                      type: string
                                  type: object
                              required:
                              - spec
                              type: object
                          type: object
                        fc:
                          description: fc represents a Fibre Channel resource that
                            is attached to a kubelet's host machine and then exposed
                            to the pod.
                          properties:
                            fsType:
                              description: |-
                                fsType is the filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                              type: string
                            lun:
                              description: 'lun is Optional: FC target lun number'
                              format: int32
                              type: integer
                            readOnly:
                              description: |-
                                readOnly is Optional: Defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                              type: boolean
                            targetWWNs:
                              description: 'targetWWNs is Optional: FC target worldwide
                                names (WWNs)'
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            wwids:
                              description: |-
                                wwids Optional: FC volume world wide identifiers (wwids)
                                Either wwids or combination of targetWWNs and lun must be set, but not both simultaneously.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        flexVolume:
                          description: |-
                            flexVolume represents a generic volume resource that is
                            provisioned/attached using an exec based plugin.
                            Deprecated: FlexVolume is deprecated. Consider using a CSIDriver instead.
                          properties:
                            driver:
                              description: driver is the name of the driver to use
                                for this volume.
                              type: string
                            fsType:
                              description: |-
                                fsType is the filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs", "ntfs". The default filesystem depends on FlexVolume script.
                              type: string
                            options:
                              additionalProperties:
                                type: string
                              description: 'options is Optional: this field holds
                                extra command options if any.'
                              type: object
                            readOnly:
                              description: |-
                                readOnly is Optional: defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                              type: boolean
                            secretRef:
                              description: |-
                                secretRef is Optional: secretRef is reference to the secret object containing
                                sensitive information to pass to the plugin scripts. This may be
                                empty if no secret object is specified. If the secret object
                                contains more than one secret, all secrets are passed to the plugin
                                scripts.
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    Name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                          required:
                          - driver
                          type: object
                        flocker:
                          description: |-
                            flocker represents a Flocker volume attached to a kubelet's host machine. This depends on the Flocker control service being running.
                            Deprecated: Flocker is deprecated and the in-tree flocker type is no longer supported.
                          properties:
                            datasetName:
                              description: |-
                                datasetName is Name of the dataset stored as metadata -> name on the dataset for Flocker
                                should be considered as deprecated
                              type: string
                            datasetUUID:
                              description: datasetUUID is the UUID of the dataset.
                                This is unique identifier of a Flocker dataset
                              type: string
                          type: object
                        gcePersistentDisk:
                          description: |-
                            gcePersistentDisk represents a GCE Disk resource that is attached to a
                            kubelet's host machine and then exposed to the pod.
                            Deprecated: GCEPersistentDisk is deprecated. All operations for the in-tree
                            gcePersistentDisk type are redirected to the pd.csi.storage.gke.io CSI driver.
                            More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                          properties:
                            fsType:
                              description: |-
                                fsType is filesystem type of the volume that you want to mount.
                                Tip: Ensure that the filesystem type is supported by the host operating system.
                                Examples: "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                              type: string
                            partition:
                              description: |-
                                partition is the partition in the volume that you want to mount.
                                If omitted, the default is to mount by volume name.
                                Examples: For volume /dev/sda1, you specify the partition as "1".
                                Similarly, the volume partition for /dev/sda is "0" (or you can leave the property empty).
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                              format: int32
                              type: integer
                            pdName:
                              description: |-
                                pdName is unique name of the PD resource in GCE. Used to identify the disk in GCE.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                              type: string
                            readOnly:
                              description: |-
                                readOnly here will force the ReadOnly setting in VolumeMounts.
                                Defaults to false.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                              type: boolean
                          required:
                          - pdName
                          type: object
                        gitRepo:
                          description: |-
                            gitRepo represents a git repository at a particular revision.
                            Deprecated: GitRepo is deprecated. To provision a container with a git repo, mount an
                            EmptyDir into an InitContainer that clones the repo using git, then mount the EmptyDir
                            into the Pod's container.
                          properties:
                            directory:
                              description: |-
                                directory is the target directory name.
                                Must not contain or start with '..'.  If '.' is supplied, the volume directory will be the
                                git repository.  Otherwise, if specified, the volume will contain the git repository in
                                the subdirectory with the given name.
                              type: string
                            repository:
                              description: repository is the URL
                              type: string
                            revision:
                              description: revision is the commit hash for the specified
                                revision.
                              type: string
                          required:
                          - repository
                          type: object
                        glusterfs:
                          description: |-
                            glusterfs represents a Glusterfs mount on the host that shares a pod's lifetime.
                            Deprecated: Glusterfs is deprecated and the in-tree glusterfs type is no longer supported.
                          properties:
                            endpoints:
                              description: endpoints is the endpoint name that details
                                Glusterfs topology.
                              type: string
                            path:
                              description: |-
                                path is the Glusterfs volume path.
                                More info: https://examples.k8s.io/volumes/glusterfs/README.md#create-a-pod
                              type: string
                            readOnly:
                              description: |-
                                readOnly here will force the Glusterfs volume to be mounted with read-only permissions.
                                Defaults to false.
                                More info: https://examples.k8s.io/volumes/glusterfs/README.md#create-a-pod
                              type: boolean
                          required:
                          - endpoints
                          - path
                          type: object
                        hostPath:
                          description: |-
                            hostPath represents a pre-existing file or directory on the host
                            machine that is directly exposed to the container. This is generally
                            used for system agents or other privileged things that are allowed
                            to see the host machine. Most containers will NOT need this.
                            More info: https://kubernetes.io/docs/concepts/storage/volumes#hostpath
                          properties:
                            path:
                              description: |-
                                path of the directory on the host.
                                If the path is a symlink, it will follow the link to the real path.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#hostpath
                              type: string
                            type:
                              description: |-
                                type for HostPath Volume
                                Defaults to ""
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#hostpath
                              type: string
                          required:
                          - path
                          type: object
                        image:
                          description: |-
                            image represents an OCI object (a container image or artifact) pulled and mounted on the kubelet's host machine.
                            The volume is resolved at pod startup depending on which PullPolicy value is provided:

                            - Always: the kubelet always attempts to pull the reference. Container creation will fail If the pull fails.
                            - Never: the kubelet never pulls the reference and only uses a local image or artifact. Container creation will fail if the reference isn't present.
                            - IfNotPresent: the kubelet pulls if the reference isn't already present on disk. Container creation will fail if the reference isn't present and the pull fails.

                            The volume gets re-resolved if the pod gets deleted and recreated, which means that new remote content will become available on pod recreation.
                            A failure to resolve or pull the image during pod startup will block containers from starting and may add significant latency. Failures will be retried using normal volume backoff and will be reported on the pod reason and message.
                            The types of objects that may be mounted by this volume are defined by the container runtime implementation on a host machine and at minimum must include all valid types supported by the container image field.
                            The OCI object gets mounted in a single directory (spec.containers[*].volumeMounts.mountPath) by merging the manifest layers in the same way as for container images.
                            The volume will be mounted read-only (ro).
                            Sub path mounts for containers are not supported (spec.containers[*].volumeMounts.subpath) before 1.33.
                            The field spec.securityContext.fsGroupChangePolicy has no effect on this volume type.
                          properties:
                            pullPolicy:
                              description: |-
                                Policy for pulling OCI objects. Possible values are:
                                Always: the kubelet always attempts to pull the reference. Container creation will fail If the pull fails.
                                Never: the kubelet never pulls the reference and only uses a local image or artifact. Container creation will fail if the reference isn't present.
                                IfNotPresent: the kubelet pulls if the reference isn't already present on disk. Container creation will fail if the reference isn't present and the pull fails.
                                Defaults to Always if :latest tag is specified, or IfNotPresent otherwise.
                              type: string
                            reference:
                              description: |-
                                Required: Image or artifact reference to be used.
                                Behaves in the same way as pod.spec.containers[*].image.
                                Pull secrets will be assembled in the same way as for the container image by looking up node credentials, SA image pull secrets, and pod spec image pull secrets.
                                More info: https://kubernetes.io/docs/concepts/containers/images
                                This field is optional to allow higher level config management to default or override
                                container images in workload controllers like Deployments and StatefulSets.
                              type: string
                          type: object
                        iscsi:
                          description: |-
                            iscsi represents an ISCSI Disk resource that is attached to a
                            kubelet's host machine and then exposed to the pod.
                            More info: https://kubernetes.io/docs/concepts/storage/volumes/#iscsi
                          properties:
                            chapAuthDiscovery:
                              description: chapAuthDiscovery defines whether support
                                iSCSI Discovery CHAP authentication
                              type: boolean
                            chapAuthSession:
                              description: chapAuthSession defines whether support
                                iSCSI Session CHAP authentication
                              type: boolean
                            fsType:
                              description: |-
                                fsType is the filesystem type of the volume that you want to mount.
                                Tip: Ensure that the filesystem type is supported by the host operating system.
                                Examples: "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#iscsi
                              type: string
                            initiatorName:
                              description: |-
                                initiatorName is the custom iSCSI Initiator Name.
                                If initiatorName is specified with iscsiInterface simultaneously, new iSCSI interface
                                <target portal>:<volume name> will be created for the connection.
                              type: string
                            iqn:
                              description: iqn is the target iSCSI Qualified Name.
                              type: string
                            iscsiInterface:
                              default: default
                              description: |-
                                iscsiInterface is the interface Name that uses an iSCSI transport.
                                Defaults to 'default' (tcp).
                              type: string
                            lun:
                              description: lun represents iSCSI Target Lun number.
                              format: int32
                              type: integer
                            portals:
                              description: |-
                                portals is the iSCSI Target Portal List. The portal is either an IP or ip_addr:port if the port
                                is other than default (typically TCP ports 860 and 3260).
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            readOnly:
                              description: |-
                                readOnly here will force the ReadOnly setting in VolumeMounts.
                                Defaults to false.
                              type: boolean
                            secretRef:
                              description: secretRef is the CHAP Secret for iSCSI
                                target and initiator authentication
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    Name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            targetPortal:
                              description: |-
                                targetPortal is iSCSI Target Portal. The Portal is either an IP or ip_addr:port if the port
                                is other than default (typically TCP ports 860 and 3260).
                              type: string
                          required:
                          - iqn
                          - lun
                          - targetPortal
                          type: object
                        name:
                          description: |-
                            name of the volume.
                            Must be a DNS_LABEL and unique within the pod.
                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                          type: string
                        nfs:
                          description: |-
                            nfs represents an NFS mount on the host that shares a pod's lifetime
                            More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs
                          properties:
                            path:
                              description: |-
                                path that is exported by the NFS server.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs
                              type: string
                            readOnly:
                              description: |-
                                readOnly here will force the NFS export to be mounted with read-only permissions.
                                Defaults to false.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs
                              type: boolean
                            server:
                              description: |-
                                server is the hostname or IP address of the NFS server.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs
                              type: string
                          required:
                          - path
                          - server
                          type: object
                        persistentVolumeClaim:
                          description: |-
                            persistentVolumeClaimVolumeSource represents a reference to a
                            PersistentVolumeClaim in the same namespace.
                            More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#persistentvolumeclaims
                          properties:
                            claimName:
                              description: |-
                                claimName is the name of a PersistentVolumeClaim in the same namespace as the pod using this volume.
                                More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#persistentvolumeclaims
                              type: string
                            readOnly:
                              description: |-
                                readOnly Will force the ReadOnly setting in VolumeMounts.
                                Default false.
                              type: boolean
                          required:
                          - claimName
                          type: object
                        photonPersistentDisk:
                          description: |-
                            photonPersistentDisk represents a PhotonController persistent disk attached and mounted on kubelets host machine.
                            Deprecated: PhotonPersistentDisk is deprecated and the in-tree photonPersistentDisk type is no longer supported.
                          properties:
                            fsType:
                              description: |-
                                fsType is the filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                              type: string
                            pdID:
                              description: pdID is the ID that identifies Photon Controller
                                persistent disk
                              type: string
                          required:
                          - pdID
                          type: object
                        portworxVolume:
                          description: |-
                            portworxVolume represents a portworx volume attached and mounted on kubelets host machine.
                            Deprecated: PortworxVolume is deprecated. All operations for the in-tree portworxVolume type
                            are redirected to the pxd.portworx.com CSI driver.
                          properties:
                            fsType:
                              description: |-
                                fSType represents the filesystem type to mount
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs". Implicitly inferred to be "ext4" if unspecified.
                              type: string
                            readOnly:
                              description: |-
                                readOnly defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                              type: boolean
                            volumeID:
                              description: volumeID uniquely identifies a Portworx
                                volume
                              type: string
                          required:
                          - volumeID
                          type: object
                        projected:
                          description: projected items for all in one resources secrets,
                            configmaps, and downward API
                          properties:
                            defaultMode:
                              description: |-
                                defaultMode are the mode bits used to set permissions on created files by default.
                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                Directories within the path are not affected by this setting.
                                This might be in conflict with other options that affect the file
                                mode, like fsGroup, and the result can be other mode bits set.
                              format: int32
                              type: integer
                            sources:
                              description: |-
                                sources is the list of volume projections. Each entry in this list
                                handles one source.
                              items:
                                description: |-
                                  Projection that may be projected along with other supported volume types.
                                  Exactly one of these fields must be set.
                                properties:
                                  clusterTrustBundle:
                                    description: |-
                                      ClusterTrustBundle allows a pod to access the `.spec.trustBundle` field
                                      of ClusterTrustBundle objects in an auto-updating file.

                                      Alpha, gated by the ClusterTrustBundleProjection feature gate.

                                      ClusterTrustBundle objects can either be selected by name, or by the
                                      combination of signer name and a label selector.

                                      Kubelet performs aggressive normalization of the PEM contents written
                                      into the pod filesystem.  Esoteric PEM features such as inter-block
                                      comments and block headers are stripped.  Certificates are deduplicated.
                                      The ordering of certificates within the file is arbitrary, and Kubelet
                                      may change the order over time.
                                    properties:
                                      labelSelector:
                                        description: |-
                                          Select all ClusterTrustBundles that match this label selector.  Only has
                                          effect if signerName is set.  Mutually-exclusive with name.  If unset,
                                          interpreted as "match nothing".  If set but empty, interpreted as "match
                                          everything".
                                        properties:
                                          matchExpressions:
                                            description: matchExpressions is a list
                                              of label selector requirements. The
                                              requirements are ANDed.
                                            items:
                                              description: |-
                                                A label selector requirement is a selector that contains values, a key, and an operator that
                                                relates the key and values.
                                              properties:
                                                key:
                                                  description: key is the label key
                                                    that the selector applies to.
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
                                      name:
                                        description: |-
                                          Select a single ClusterTrustBundle by object name.  Mutually-exclusive
                                          with signerName and labelSelector.
                                        type: string
                                      optional:
                                        description: |-
                                          If true, don't block pod startup if the referenced ClusterTrustBundle(s)
                                          aren't available.  If using name, then the named ClusterTrustBundle is
                                          allowed not to exist.  If using signerName, then the combination of
                                          signerName and labelSelector is allowed to match zero
                                          ClusterTrustBundles.
                                        type: boolean
                                      path:
                                        description: Relative path from the volume
                                          root to write the bundle.
                                        type: string
                                      signerName:
                                        description: |-
                                          Select all ClusterTrustBundles that match this signer name.
                                          Mutually-exclusive with name.  The contents of all selected
                                          ClusterTrustBundles will be unified and deduplicated.
                                        type: string
                                    required:
                                    - path
                                    type: object
                                  configMap:
                                    description: configMap information about the configMap
                                      data to project
                                    properties:
                                      items:
                                        description: |-
                                          items if unspecified, each key-value pair in the Data field of the referenced
                                          ConfigMap will be projected into the volume as a file whose name is the
                                          key and content is the value. If specified, the listed keys will be
                                          projected into the specified paths, and unlisted keys will not be
                                          present. If a key is specified which is not present in the ConfigMap,
                                          the volume setup will error unless it is marked optional. Paths must be
                                          relative and may not contain the '..' path or start with '..'.
                                        items:
                                          description: Maps a string key to a path
                                            within a volume.
                                          properties:
                                            key:
                                              description: key is the key to project.
                                              type: string
                                            mode:
                                              description: |-
                                                mode is Optional: mode bits used to set permissions on this file.
                                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                                If not specified, the volume defaultMode will be used.
                                                This might be in conflict with other options that affect the file
                                                mode, like fsGroup, and the result can be other mode bits set.
                                              format: int32
                                              type: integer
                                            path:
                                              description: |-
                                                path is the relative path of the file to map the key to.
                                                May not be an absolute path.
                                                May not contain the path element '..'.
                                                May not start with the string '..'.
                                              type: string
                                          required:
                                          - key
                                          - path
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      name:
                                        default: ""
                                        description: |-
                                          Name of the referent.
                                          This field is effectively required, but due to backwards compatibility is
                                          allowed to be empty. Instances of this type with an empty value here are
                                          almost certainly wrong.
                                          More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                        type: string
                                      optional:
                                        description: optional specify whether the
                                          ConfigMap or its keys must be defined
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  downwardAPI:
                                    description: downwardAPI information about the
                                      downwardAPI data to project
                                    properties:
                                      items:
                                        description: Items is a list of DownwardAPIVolume
                                          file
                                        items:
                                          description: DownwardAPIVolumeFile represents
                                            information to create the file containing
                                            the pod field
                                          properties:
                                            fieldRef:
                                              description: 'Required: Selects a field
                                                of the pod: only annotations, labels,
                                                name, namespace and uid are supported.'
                                              properties:
                                                apiVersion:
                                                  description: Version of the schema
                                                    the FieldPath is written in terms
                                                    of, defaults to "v1".
                                                  type: string
                                                fieldPath:
                                                  description: Path of the field to
                                                    select in the specified API version.
                                                  type: string
                                              required:
                                              - fieldPath
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            mode:
                                              description: |-
                                                Optional: mode bits used to set permissions on this file, must be an octal value
                                                between 0000 and 0777 or a decimal value between 0 and 511.
                                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                                If not specified, the volume defaultMode will be used.
                                                This might be in conflict with other options that affect the file
                                                mode, like fsGroup, and the result can be other mode bits set.
                                              format: int32
                                              type: integer
                                            path:
                                              description: 'Required: Path is  the
                                                relative path name of the file to
                                                be created. Must not be absolute or
                                                contain the ''..'' path. Must be utf-8
                                                encoded. The first item of the relative
                                                path must not start with ''..'''
                                              type: string
                                            resourceFieldRef:
                                              description: |-
                                                Selects a resource of the container: only resources limits and requests
                                                (limits.cpu, limits.memory, requests.cpu and requests.memory) are currently supported.
                                              properties:
                                                containerName:
                                                  description: 'Container name: required
                                                    for volumes, optional for env
                                                    vars'
                                                  type: string
                                                divisor:
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                                  description: Specifies the output
                                                    format of the exposed resources,
                                                    defaults to "1"
                                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                  x-kubernetes-int-or-string: true
                                                resource:
                                                  description: 'Required: resource
                                                    to select'
                                                  type: string
                                              required:
                                              - resource
                                              type: object
                                              x-kubernetes-map-type: atomic
                                          required:
                                          - path
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  podCertificate:
                                    description: |-
                                      Projects an auto-rotating credential bundle (private key and certificate
                                      chain) that the pod can use either as a TLS client or server.

                                      Kubelet generates a private key and uses it to send a
                                      PodCertificateRequest to the named signer.  Once the signer approves the
                                      request and issues a certificate chain, Kubelet writes the key and
                                      certificate chain to the pod filesystem.  The pod does not start until
                                      certificates have been issued for each podCertificate projected volume
                                      source in its spec.

                                      Kubelet will begin trying to rotate the certificate at the time indicated
                                      by the signer using the PodCertificateRequest.Status.BeginRefreshAt
                                      timestamp.

                                      Kubelet can write a single file, indicated by the credentialBundlePath
                                      field, or separate files, indicated by the keyPath and
                                      certificateChainPath fields.

                                      The credential bundle is a single file in PEM format.  The first PEM
                                      entry is the private key (in PKCS#8 format), and the remaining PEM
                                      entries are the certificate chain issued by the signer (typically,
                                      signers will return their certificate chain in leaf-to-root order).

                                      Prefer using the credential bundle format, since your application code
                                      can read it atomically.  If you use keyPath and certificateChainPath,
                                      your application must make two separate file reads. If these coincide
                                      with a certificate rotation, it is possible that the private key and leaf
                                      certificate you read may not correspond to each other.  Your application
                                      will need to check for this condition, and re-read until they are
                                      consistent.

                                      The named signer controls chooses the format of the certificate it
                                      issues; consult the signer implementation's documentation to learn how to
                                      use the certificates it issues.
                                    properties:
                                      certificateChainPath:
                                        description: |-
                                          Write the certificate chain at this path in the projected volume.

                                          Most applications should use credentialBundlePath.  When using keyPath
                                          and certificateChainPath, your application needs to check that the key
                                          and leaf certificate are consistent, because it is possible to read the
                                          files mid-rotation.
                                        type: string
                                      credentialBundlePath:
                                        description: |-
                                          Write the credential bundle at this path in the projected volume.

                                          The credential bundle is a single file that contains multiple PEM blocks.
                                          The first PEM block is a PRIVATE KEY block, containing a PKCS#8 private
                                          key.

                                          The remaining blocks are CERTIFICATE blocks, containing the issued
                                          certificate chain from the signer (leaf and any intermediates).

                                          Using credentialBundlePath lets your Pod's application code make a single
                                          atomic read that retrieves a consistent key and certificate chain.  If you
                                          project them to separate files, your application code will need to
                                          additionally check that the leaf certificate was issued to the key.
                                        type: string
                                      keyPath:
                                        description: |-
                                          Write the key at this path in the projected volume.

                                          Most applications should use credentialBundlePath.  When using keyPath
                                          and certificateChainPath, your application needs to check that the key
                                          and leaf certificate are consistent, because it is possible to read the
                                          files mid-rotation.
                                        type: string
                                      keyType:
                                        description: |-
                                          The type of keypair Kubelet will generate for the pod.

                                          Valid values are "RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384",
                                          "ECDSAP521", and "ED25519".
                                        type: string
                                      maxExpirationSeconds:
                                        description: |-
                                          maxExpirationSeconds is the maximum lifetime permitted for the
                                          certificate.

                                          Kubelet copies this value verbatim into the PodCertificateRequests it
                                          generates for this projection.

                                          If omitted, kube-apiserver will set it to 86400(24 hours). kube-apiserver
                                          will reject values shorter than 3600 (1 hour).  The maximum allowable
                                          value is 7862400 (91 days).

                                          The signer implementation is then free to issue a certificate with any
                                          lifetime *shorter* than MaxExpirationSeconds, but no shorter than 3600
                                          seconds (1 hour).  This constraint is enforced by kube-apiserver.
                                          `kubernetes.io` signers will never issue certificates with a lifetime
                                          longer than 24 hours.
                                        format: int32
                                        type: integer
                                      signerName:
                                        description: Kubelet's generated CSRs will
                                          be addressed to this signer.
                                        type: string
                                      userAnnotations:
                                        additionalProperties:
                                          type: string
                                        description: |-
                                          userAnnotations allow pod authors to pass additional information to
                                          the signer implementation.  Kubernetes does not restrict or validate this
                                          metadata in any way.

                                          These values are copied verbatim into the `spec.unverifiedUserAnnotations` field of
                                          the PodCertificateRequest objects that Kubelet creates.

                                          Entries are subject to the same validation as object metadata annotations,
                                          with the addition that all keys must be domain-prefixed. No restrictions
                                          are placed on values, except an overall size limitation on the entire field.

                                          Signers should document the keys and values they support. Signers should
                                          deny requests that contain keys they do not recognize.
                                        type: object
                                    required:
                                    - keyType
                                    - signerName
                                    type: object
                                  secret:
                                    description: secret information about the secret
                                      data to project
                                    properties:
                                      items:
                                        description: |-
                                          items if unspecified, each key-value pair in the Data field of the referenced
                                          Secret will be projected into the volume as a file whose name is the
                                          key and content is the value. If specified, the listed keys will be
                                          projected into the specified paths, and unlisted keys will not be
                                          present. If a key is specified which is not present in the Secret,
                                          the volume setup will error unless it is marked optional. Paths must be
                                          relative and may not contain the '..' path or start with '..'.
                                        items:
                                          description: Maps a string key to a path
                                            within a volume.
                                          properties:
                                            key:
                                              description: key is the key to project.
                                              type: string
                                            mode:
                                              description: |-
                                                mode is Optional: mode bits used to set permissions on this file.
                                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                                If not specified, the volume defaultMode will be used.
                                                This might be in conflict with other options that affect the file
                                                mode, like fsGroup, and the result can be other mode bits set.
                                              format: int32
                                              type: integer
                                            path:
                                              description: |-
                                                path is the relative path of the file to map the key to.
                                                May not be an absolute path.
                                                May not contain the path element '..'.
                                                May not start with the string '..'.
                                              type: string
                                          required:
                                          - key
                                          - path
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      name:
                                        default: ""
                                        description: |-
                                          Name of the referent.
                                          This field is effectively required, but due to backwards compatibility is
                                          allowed to be empty. Instances of this type with an empty value here are
                                          almost certainly wrong.
                                          More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                        type: string
                                      optional:
                                        description: optional field specify whether
                                          the Secret or its key must be defined
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  serviceAccountToken:
                                    description: serviceAccountToken is information
                                      about the serviceAccountToken data to project
                                    properties:
                                      audience:
                                        description: |-
                                          audience is the intended audience of the token. A recipient of a token
                                          must identify itself with an identifier specified in the audience of the
                                          token, and otherwise should reject the token. The audience defaults to the
                                          identifier of the apiserver.
                                        type: string
                                      expirationSeconds:
                                        description: |-
                                          expirationSeconds is the requested duration of validity of the service
                                          account token. As the token approaches expiration, the kubelet volume
                                          plugin will proactively rotate the service account token. The kubelet will
                                          start trying to rotate the token if the token is older than 80 percent of
                                          its time to live or if the token is older than 24 hours.Defaults to 1 hour
                                          and must be at least 10 minutes.
                                        format: int64
                                        type: integer
                                      path:
                                        description: |-
                                          path is the path relative to the mount point of the file to project the
                                          token into.
                                        type: string
                                    required:
                                    - path
                                    type: object
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        quobyte:
                          description: |-
                            quobyte represents a Quobyte mount on the host that shares a pod's lifetime.
                            Deprecated: Quobyte is deprecated and the in-tree quobyte type is no longer supported.
                          properties:
                            group:
                              description: |-
                                group to map volume access to
                                Default is no group
                              type: string
                            readOnly:
                              description: |-
                                readOnly here will force the Quobyte volume to be mounted with read-only permissions.
                                Defaults to false.
                              type: boolean
                            registry:
                              description: |-
                                registry represents a single or multiple Quobyte Registry services
                                specified as a string as host:port pair (multiple entries are separated with commas)
                                which acts as the central registry for volumes
                              type: string
                            tenant:
                              description: |-
                                tenant owning the given Quobyte volume in the Backend
                                Used with dynamically provisioned Quobyte volumes, value is set by the plugin
                              type: string
                            user:
                              description: |-
                                user to map volume access to
                                Defaults to serivceaccount user
                              type: string
                            volume:
                              description: volume is a string that references an already
                                created Quobyte volume by name.
                              type: string
                          required:
                          - registry
                          - volume
                          type: object
                        rbd:
                          description: |-
                            rbd represents a Rados Block Device mount on the host that shares a pod's lifetime.
                            Deprecated: RBD is deprecated and the in-tree rbd type is no longer supported.
                          properties:
                            fsType:
                              description: |-
                                fsType is the filesystem type of the volume that you want to mount.
                                Tip: Ensure that the filesystem type is supported by the host operating system.
                                Examples: "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#rbd
                              type: string
                            image:
                              description: |-
                                image is the rados image name.
                                More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                              type: string
                            keyring:
                              default: /etc/ceph/keyring
                              description: |-
                                keyring is the path to key ring for RBDUser.
                                Default is /etc/ceph/keyring.
                                More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                              type: string
                            monitors:
                              description: |-
                                monitors is a collection of Ceph monitors.
                                More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            pool:
                              default: rbd
                              description: |-
                                pool is the rados pool name.
                                Default is rbd.
                                More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                              type: string
                            readOnly:
                              description: |-
                                readOnly here will force the ReadOnly setting in VolumeMounts.
                                Defaults to false.
                                More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                              type: boolean
                            secretRef:
                              description: |-
                                secretRef is name of the authentication secret for RBDUser. If provided
                                overrides keyring.
                                Default is nil.
                                More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    Name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            user:
                              default: admin
                              description: |-
                                user is the rados user name.
                                Default is admin.
                                More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                              type: string
                          required:
                          - image
                          - monitors
                          type: object
                        scaleIO:
                          description: |-
                            scaleIO represents a ScaleIO persistent volume attached and mounted on Kubernetes nodes.
                            Deprecated: ScaleIO is deprecated and the in-tree scaleIO type is no longer supported.
                          properties:
                            fsType:
                              default: xfs
                              description: |-
                                fsType is the filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs", "ntfs".
                                Default is "xfs".
                              type: string
                            gateway:
                              description: gateway is the host address of the ScaleIO
                                API Gateway.
                              type: string
                            protectionDomain:
                              description: protectionDomain is the name of the ScaleIO
                                Protection Domain for the configured storage.
                              type: string
                            readOnly:
                              description: |-
                                readOnly Defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                              type: boolean
                            secretRef:
                              description: |-
                                secretRef references to the secret for ScaleIO user and other
                                sensitive information. If this is not provided, Login operation will fail.
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    Name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            sslEnabled:
                              description: sslEnabled Flag enable/disable SSL communication
                                with Gateway, default false
                              type: boolean
                            storageMode:
                              default: ThinProvisioned
                              description: |-
                                storageMode indicates whether the storage for a volume should be ThickProvisioned or ThinProvisioned.
                                Default is ThinProvisioned.
                              type: string
                            storagePool:
                              description: storagePool is the ScaleIO Storage Pool
                                associated with the protection domain.
                              type: string
                            system:
                              description: system is the name of the storage system
                                as configured in ScaleIO.
                              type: string
                            volumeName:
                              description: |-
                                volumeName is the name of a volume already created in the ScaleIO system
                                that is associated with this volume source.
                              type: string
                          required:
                          - gateway
                          - secretRef
                          - system
                          type: object
                        secret:
                          description: |-
                            secret represents a secret that should populate this volume.
                            More info: https://kubernetes.io/docs/concepts/storage/volumes#secret
                          properties:
                            defaultMode:
                              description: |-
                                defaultMode is Optional: mode bits used to set permissions on created files by default.
                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                YAML accepts both octal and decimal values, JSON requires decimal values
                                for mode bits. Defaults to 0644.
                                Directories within the path are not affected by this setting.
                                This might be in conflict with other options that affect the file
                                mode, like fsGroup, and the result can be other mode bits set.
                              format: int32
                              type: integer
                            items:
                              description: |-
                                items If unspecified, each key-value pair in the Data field of the referenced
                                Secret will be projected into the volume as a file whose name is the
                                key and content is the value. If specified, the listed keys will be
                                projected into the specified paths, and unlisted keys will not be
                                present. If a key is specified which is not present in the Secret,
                                the volume setup will error unless it is marked optional. Paths must be
                                relative and may not contain the '..' path or start with '..'.
                              items:
                                description: Maps a string key to a path within a
                                  volume.
                                properties:
                                  key:
                                    description: key is the key to project.
                                    type: string
                                  mode:
                                    description: |-
                                      mode is Optional: mode bits used to set permissions on this file.
                                      Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                      YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                      If not specified, the volume defaultMode will be used.
                                      This might be in conflict with other options that affect the file
                                      mode, like fsGroup, and the result can be other mode bits set.
                                    format: int32
                                    type: integer
                                  path:
                                    description: |-
                                      path is the relative path of the file to map the key to.
                                      May not be an absolute path.
                                      May not contain the path element '..'.
                                      May not start with the string '..'.
                                    type: string
                                required:
                                - key
                                - path
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            optional:
                              description: optional field specify whether the Secret
                                or its keys must be defined
                              type: boolean
                            secretName:
                              description: |-
                                secretName is the name of the secret in the pod's namespace to use.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#secret
                              type: string
                          type: object
                        storageos:
                          description: |-
                            storageOS represents a StorageOS volume attached and mounted on Kubernetes nodes.
                            Deprecated: StorageOS is deprecated and the in-tree storageos type is no longer supported.
                          properties:
                            fsType:
                              description: |-
                                fsType is the filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                              type: string
                            readOnly:
                              description: |-
                                readOnly defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                              type: boolean
                            secretRef:
                              description: |-
                                secretRef specifies the secret to use for obtaining the StorageOS API
                                credentials.  If not specified, default values will be attempted.
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    Name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            volumeName:
                              description: |-
                                volumeName is the human-readable name of the StorageOS volume.  Volume
                                names are only unique within a namespace.
                              type: string
                            volumeNamespace:
                              description: |-
                                volumeNamespace specifies the scope of the volume within StorageOS.  If no
                                namespace is specified then the Pod's namespace will be used.  This allows the
                                Kubernetes name scoping to be mirrored within StorageOS for tighter integration.
                                Set VolumeName to any name to override the default behaviour.
                                Set to "default" if you are not using namespaces within StorageOS.
                                Namespaces that do not pre-exist within StorageOS will be created.
                              type: string
                          type: object
                        vsphereVolume:
                          description: |-
                            vsphereVolume represents a vSphere volume attached and mounted on kubelets host machine.
                            Deprecated: VsphereVolume is deprecated. All operations for the in-tree vsphereVolume type
                            are redirected to the csi.vsphere.vmware.com CSI driver.
                          properties:
                            fsType:
                              description: |-
                                fsType is filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                              type: string
                            storagePolicyID:
                              description: storagePolicyID is the storage Policy Based
                                Management (SPBM) profile ID associated with the StoragePolicyName.
                              type: string
                            storagePolicyName:
                              description: storagePolicyName is the storage Policy
                                Based Management (SPBM) profile name.
                              type: string
                            volumePath:
                              description: volumePath is the path that identifies
                                vSphere volume vmdk
                              type: string
                          required:
                          - volumePath
                          type: object
                      required:
                      - name
                      type: object
                    type: array
                type: object
              policy:
                default: full-control
                description: Policy limits the changes that a plan may make. observe
                  only reports them.
                enum:
                - observe
                - observe-only
                - create-only
                - apply
                - create-update-only
                - full-control
                type: string
              projectRef:
                description: ProjectRef names the Project, in this namespace, that
                  lets the Workspace run.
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
              serviceAccountName:
                default: magos-job
                description: ServiceAccountName is the account of the runner pods,
                  and so their cloud identity.
                maxLength: 253
                pattern: ^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$
                type: string
              source:
                description: Source says where the root module comes from.
                properties:
                  inline:
                    description: Inline holds the root module itself.
                    properties:
                      files:
                        additionalProperties:
                          type: string
                        description: Files maps file names, such as main.tf, to their
                          text. With no files nothing runs.
                        maxProperties: 256
                        type: object
                    type: object
                  module:
                    description: Module is a module address that the engine can download,
                      used as the root module.
                    maxLength: 2048
                    minLength: 1
                    type: string
                  path:
                    default: .
                    description: Path is the root module's folder, from the repository's
                      root.
                    maxLength: 1024
                    type: string
                  repoURL:
                    description: RepoURL is the git repository's HTTPS or SSH address.
                    maxLength: 2048
                    minLength: 1
                    type: string
                  targetRevision:
                    description: TargetRevision is a branch, a tag or a commit.
                    maxLength: 255
                    minLength: 1
                    type: string
                  watchPaths:
                    description: |-
                      WatchPaths are further files and folders, from the repository's root, whose change starts a run.
                      "." makes every commit start one.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 64
                    type: array
                type: object
                x-kubernetes-validations:
                - message: set exactly one of repoURL, inline and module
                  rule: '[has(self.repoURL), has(self.inline), has(self.module)].filter(x,
                    x).size() == 1'
                - message: repoURL and targetRevision go together
                  rule: has(self.repoURL) == has(self.targetRevision)
              stateKey:
                description: |-
                  StateKey identifies the state in the default backend and in a ProviderConfig's. It defaults to the Workspace's
                  name.
                maxLength: 253
                pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                type: string
              steps:
                description: Steps run after the Project's, and replace none of those.
                items:
                  description: Step is a command that runs around a plan, in a container
                    of its own.
                  properties:
                    allow:
                      description: 'Allow gives a check what it otherwise goes without:
                        Network, Identity, SensitiveValues or Suppressions.'
                      items:
                        description: Allowance is something that a check goes without
                          unless it asks.
                        enum:
                        - Network
                        - Identity
                        - SensitiveValues
                        - Suppressions
                        type: string
                      maxItems: 4
                      type: array
                      x-kubernetes-list-type: set
                    command:
                      description: Command is the program and its arguments. $(MAGOS_PLAN_JSON)
                        and the step's other MAGOS_ variables are filled in.
                      items:
                        maxLength: 16384
                        type: string
                      maxItems: 64
                      minItems: 1
                      type: array
                    enforcement:
                      description: |-
                        Enforcement is what a check's findings do: Deny, the default, blocks the plan, Audit asks for approval, and
                        Advisory only shows them.
                      enum:
                      - Deny
                      - Audit
                      - Advisory
                      type: string
                    env:
                      description: Env is added to the step's environment. Names that
                        begin with MAGOS_ are reserved.
                      items:
                        description: EnvVar represents an environment variable present
                          in a Container.
                        properties:
                          name:
                            description: |-
                              Name of the environment variable.
                              May consist of any printable ASCII characters except '='.
                            type: string
                          value:
                            description: |-
                              Variable references $(VAR_NAME) are expanded
                              using the previously defined environment variables in the container and
                              any service environment variables. If a variable cannot be resolved,
                              the reference in the input string will be unchanged. Double $$ are reduced
                              to a single $, which allows for escaping the $(VAR_NAME) syntax: i.e.
                              "$$(VAR_NAME)" will produce the string literal "$(VAR_NAME)".
                              Escaped references will never be expanded, regardless of whether the variable
                              exists or not.
                              Defaults to "".
                            type: string
                          valueFrom:
                            description: Source for the environment variable's value.
                              Cannot be used if value is not empty.
                            properties:
                              configMapKeyRef:
                                description: Selects a key of a ConfigMap.
                                properties:
                                  key:
                                    description: The key to select.
                                    type: string
                                  name:
                                    default: ""
                                    description: |-
                                      Name of the referent.
                                      This field is effectively required, but due to backwards compatibility is
                                      allowed to be empty. Instances of this type with an empty value here are
                                      almost certainly wrong.
                                      More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                    type: string
                                  optional:
                                    description: Specify whether the ConfigMap or
                                      its key must be defined
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                              fieldRef:
                                description: |-
                                  Selects a field of the pod: supports metadata.name, metadata.namespace, `metadata.labels['<KEY>']`, `metadata.annotations['<KEY>']`,
                                  spec.nodeName, spec.serviceAccountName, status.hostIP, status.podIP, status.podIPs.
                                properties:
                                  apiVersion:
                                    description: Version of the schema the FieldPath
                                      is written in terms of, defaults to "v1".
                                    type: string
                                  fieldPath:
                                    description: Path of the field to select in the
                                      specified API version.
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                              fileKeyRef:
                                description: |-
                                  FileKeyRef selects a key of the env file.
                                  Requires the EnvFiles feature gate to be enabled.
                                properties:
                                  key:
                                    description: |-
                                      The key within the env file. An invalid key will prevent the pod from starting.
                                      The keys defined within a source may consist of any printable ASCII characters except '='.
                                      During Alpha stage of the EnvFiles feature gate, the key size is limited to 128 characters.
                                    type: string
                                  optional:
                                    default: false
                                    description: |-
                                      Specify whether the file or its key must be defined. If the file or key
                                      does not exist, then the env var is not published.
                                      If optional is set to true and the specified key does not exist,
                                      the environment variable will not be set in the Pod's containers.

                                      If optional is set to false and the specified key does not exist,
                                      an error will be returned during Pod creation.
                                    type: boolean
                                  path:
                                    description: |-
                                      The path within the volume from which to select the file.
                                      Must be relative and may not contain the '..' path or start with '..'.
                                    type: string
                                  volumeName:
                                    description: The name of the volume mount containing
                                      the env file.
                                    type: string
                                required:
                                - key
                                - path
                                - volumeName
                                type: object
                                x-kubernetes-map-type: atomic
                              resourceFieldRef:
                                description: |-
                                  Selects a resource of the container: only resources limits and requests
                                  (limits.cpu, limits.memory, limits.ephemeral-storage, requests.cpu, requests.memory and requests.ephemeral-storage) are currently supported.
                                properties:
                                  containerName:
                                    description: 'Container name: required for volumes,
                                      optional for env vars'
                                    type: string
                                  divisor:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    description: Specifies the output format of the
                                      exposed resources, defaults to "1"
                                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                    x-kubernetes-int-or-string: true
                                  resource:
                                    description: 'Required: resource to select'
                                    type: string
                                required:
                                - resource
                                type: object
                                x-kubernetes-map-type: atomic
                              secretKeyRef:
                                description: Selects a key of a secret in the pod's
                                  namespace
                                properties:
                                  key:
                                    description: The key of the secret to select from.  Must
                                      be a valid secret key.
                                    type: string
                                  name:
                                    default: ""
                                    description: |-
                                      Name of the referent.
                                      This field is effectively required, but due to backwards compatibility is
                                      allowed to be empty. Instances of this type with an empty value here are
                                      almost certainly wrong.
                                      More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                    type: string
                                  optional:
                                    description: Specify whether the Secret or its
                                      key must be defined
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                        required:
                        - name
                        type: object
                      maxItems: 64
                      type: array
                    envFrom:
                      description: EnvFrom adds whole Secrets and ConfigMaps to the
                        step's environment.
                      items:
                        description: EnvFromSource represents the source of a set
                          of ConfigMaps or Secrets
                        properties:
                          configMapRef:
                            description: The ConfigMap to select from
                            properties:
                              name:
                                default: ""
                                description: |-
                                  Name of the referent.
                                  This field is effectively required, but due to backwards compatibility is
                                  allowed to be empty. Instances of this type with an empty value here are
                                  almost certainly wrong.
                                  More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                type: string
                              optional:
                                description: Specify whether the ConfigMap must be
                                  defined
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                          prefix:
                            description: |-
                              Optional text to prepend to the name of each environment variable.
                              May consist of any printable ASCII characters except '='.
                            type: string
                          secretRef:
                            description: The Secret to select from
                            properties:
                              name:
                                default: ""
                                description: |-
                                  Name of the referent.
                                  This field is effectively required, but due to backwards compatibility is
                                  allowed to be empty. Instances of this type with an empty value here are
                                  almost certainly wrong.
                                  More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                type: string
                              optional:
                                description: Specify whether the Secret must be defined
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      maxItems: 16
                      type: array
                    image:
                      description: Image defaults to the runner's. Local mode ignores
                        it, and finds the program on PATH.
                      maxLength: 512
                      type: string
                    name:
                      description: Name stands for the step in logs and findings.
                      maxLength: 40
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    report:
                      description: Report is the format of what a check prints, or
                        writes to MAGOS_REPORT. Without it only its exit status counts.
                      enum:
                      - sarif
                      - conftest
                      - infracost
                      - markdown
                      type: string
                    resources:
                      description: Resources are its container's requests and limits.
                      properties:
                        claims:
                          description: |-
                            Claims lists the names of resources, defined in spec.resourceClaims,
                            that are used by this container.

                            This field depends on the
                            DynamicResourceAllocation feature gate.

                            This field is immutable. It can only be set for containers.
                          items:
                            description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                            properties:
                              name:
                                description: |-
                                  Name must match the name of one entry in pod.spec.resourceClaims of
                                  the Pod where this field is used. It makes that resource available
                                  inside a container.
                                type: string
                              request:
                                description: |-
                                  Request is the name chosen for a request in the referenced claim.
                                  If empty, everything from the claim is made available, otherwise
                                  only the result of this request.
                                type: string
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        limits:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: |-
                            Limits describes the maximum amount of compute resources allowed.
                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                          type: object
                        requests:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: |-
                            Requests describes the minimum amount of compute resources required.
                            If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                            otherwise to an implementation-defined value. Requests cannot exceed Limits.
                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                          type: object
                      type: object
                    timeoutSeconds:
                      description: TimeoutSeconds is how long the command may take.
                        It defaults to 600.
                      format: int32
                      maximum: 86400
                      minimum: 1
                      type: integer
                    volumeMounts:
                      description: VolumeMounts name the step's volumes or, but for
                        a Project's check, those of the Workspace's pod.
                      items:
                        description: VolumeMount describes a mounting of a Volume
                          within a container.
                        properties:
                          mountPath:
                            description: |-
                              Path within the container at which the volume should be mounted.  Must
                              not contain ':'.
                            type: string
                          mountPropagation:
                            description: |-
                              mountPropagation determines how mounts are propagated from the host
                              to container and the other way around.
                              When not set, MountPropagationNone is used.
                              This field is beta in 1.10.
                              When RecursiveReadOnly is set to IfPossible or to Enabled, MountPropagation must be None or unspecified
                              (which defaults to None).
                            type: string
                          name:
                            description: This must match the Name of a Volume.
                            type: string
                          readOnly:
                            description: |-
                              Mounted read-only if true, read-write otherwise (false or unspecified).
                              Defaults to false.
                            type: boolean
                          recursiveReadOnly:
                            description: |-
                              RecursiveReadOnly specifies whether read-only mounts should be handled
                              recursively.

                              If ReadOnly is false, this field has no meaning and must be unspecified.

                              If ReadOnly is true, and this field is set to Disabled, the mount is not made
                              recursively read-only.  If this field is set to IfPossible, the mount is made
                              recursively read-only, if it is supported by the container runtime.  If this
                              field is set to Enabled, the mount is made recursively read-only if it is
                              supported by the container runtime, otherwise the pod will not be started and
                              an error will be generated to indicate the reason.

                              If this field is set to IfPossible or Enabled, MountPropagation must be set to
                              None (or be unspecified, which defaults to None).

                              If this field is not specified, it is treated as an equivalent of Disabled.
                            type: string
                          subPath:
                            description: |-
                              Path within the volume from which the container's volume should be mounted.
                              Defaults to "" (volume's root).
                            type: string
                          subPathExpr:
                            description: |-
                              Expanded path within the volume from which the container's volume should be mounted.
                              Behaves similarly to SubPath but environment variable references $(VAR_NAME) are expanded using the container's environment.
                              Defaults to "" (volume's root).
                              SubPathExpr and SubPath are mutually exclusive.
                            type: string
                        required:
                        - mountPath
                        - name
                        type: object
                      maxItems: 16
                      type: array
                    volumes:
                      description: Volumes are for this step alone, so no module can
                        read or change them.
                      items:
                        description: StepVolume is a volume of one step.
                        properties:
                          configMap:
                            description: ConfigMap gives a file for each key.
                            properties:
                              defaultMode:
                                description: |-
                                  defaultMode is optional: mode bits used to set permissions on created files by default.
                                  Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                  YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                  Defaults to 0644.
                                  Directories within the path are not affected by this setting.
                                  This might be in conflict with other options that affect the file
                                  mode, like fsGroup, and the result can be other mode bits set.
                                format: int32
                                type: integer
                              items:
                                description: |-
                                  items if unspecified, each key-value pair in the Data field of the referenced
                                  ConfigMap will be projected into the volume as a file whose name is the
                                  key and content is the value. If specified, the listed keys will be
                                  projected into the specified paths, and unlisted keys will not be
                                  present. If a key is specified which is not present in the ConfigMap,
                                  the volume setup will error unless it is marked optional. Paths must be
                                  relative and may not contain the '..' path or start with '..'.
                                items:
                                  description: Maps a string key to a path within
                                    a volume.
                                  properties:
                                    key:
                                      description: key is the key to project.
                                      type: string
                                    mode:
                                      description: |-
                                        mode is Optional: mode bits used to set permissions on this file.
                                        Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                        YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                        If not specified, the volume defaultMode will be used.
                                        This might be in conflict with other options that affect the file
                                        mode, like fsGroup, and the result can be other mode bits set.
                                      format: int32
                                      type: integer
                                    path:
                                      description: |-
                                        path is the relative path of the file to map the key to.
                                        May not be an absolute path.
                                        May not contain the path element '..'.
                                        May not start with the string '..'.
                                      type: string
                                  required:
                                  - key
                                  - path
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              name:
                                default: ""
                                description: |-
                                  Name of the referent.
                                  This field is effectively required, but due to backwards compatibility is
                                  allowed to be empty. Instances of this type with an empty value here are
                                  almost certainly wrong.
                                  More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                type: string
                              optional:
                                description: optional specify whether the ConfigMap
                                  or its keys must be defined
                                type: boolean
                            type: object
                            x-kubernetes-map-type: atomic
                          emptyDir:
                            description: EmptyDir is a folder to write in.
                            properties:
                              medium:
                                description: |-
                                  medium represents what type of storage medium should back this directory.
                                  The default is "" which means to use the node's default medium.
                                  Must be an empty string (default) or Memory.
                                  More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                                type: string
                              sizeLimit:
                                anyOf:
                                - type: integer
                                - type: string
                                description: |-
                                  sizeLimit is the total amount of local storage required for this EmptyDir volume.
                                  The size limit is also applicable for memory medium.
                                  The maximum usage on memory medium EmptyDir would be the minimum value between
                                  the SizeLimit specified here and the sum of memory limits of all containers in a pod.
                                  The default is nil which means that the limit is undefined.
                                  More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                            type: object
                          image:
                            description: Image gives an image's files, where the cluster
                              has image volumes.
                            properties:
                              pullPolicy:
                                description: |-
                                  Policy for pulling OCI objects. Possible values are:
                                  Always: the kubelet always attempts to pull the reference. Container creation will fail If the pull fails.
                                  Never: the kubelet never pulls the reference and only uses a local image or artifact. Container creation will fail if the reference isn't present.
                                  IfNotPresent: the kubelet pulls if the reference isn't already present on disk. Container creation will fail if the reference isn't present and the pull fails.
                                  Defaults to Always if :latest tag is specified, or IfNotPresent otherwise.
                                type: string
                              reference:
                                description: |-
                                  Required: Image or artifact reference to be used.
                                  Behaves in the same way as pod.spec.containers[*].image.
                                  Pull secrets will be assembled in the same way as for the container image by looking up node credentials, SA image pull secrets, and pod spec image pull secrets.
                                  More info: https://kubernetes.io/docs/concepts/containers/images
                                  This field is optional to allow higher level config management to default or override
                                  container images in workload controllers like Deployments and StatefulSets.
                                type: string
                            type: object
                          name:
                            description: Name is what volumeMounts call it.
                            maxLength: 40
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          secret:
                            description: Secret gives a file for each key. Its values
                              are masked.
                            properties:
                              defaultMode:
                                description: |-
                                  defaultMode is Optional: mode bits used to set permissions on created files by default.
                                  Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                  YAML accepts both octal and decimal values, JSON requires decimal values
                                  for mode bits. Defaults to 0644.
                                  Directories within the path are not affected by this setting.
                                  This might be in conflict with other options that affect the file
                                  mode, like fsGroup, and the result can be other mode bits set.
                                format: int32
                                type: integer
                              items:
                                description: |-
                                  items If unspecified, each key-value pair in the Data field of the referenced
                                  Secret will be projected into the volume as a file whose name is the
                                  key and content is the value. If specified, the listed keys will be
                                  projected into the specified paths, and unlisted keys will not be
                                  present. If a key is specified which is not present in the Secret,
                                  the volume setup will error unless it is marked optional. Paths must be
                                  relative and may not contain the '..' path or start with '..'.
                                items:
                                  description: Maps a string key to a path within
                                    a volume.
                                  properties:
                                    key:
                                      description: key is the key to project.
                                      type: string
                                    mode:
                                      description: |-
                                        mode is Optional: mode bits used to set permissions on this file.
                                        Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                        YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                        If not specified, the volume defaultMode will be used.
                                        This might be in conflict with other options that affect the file
                                        mode, like fsGroup, and the result can be other mode bits set.
                                      format: int32
                                      type: integer
                                    path:
                                      description: |-
                                        path is the relative path of the file to map the key to.
                                        May not be an absolute path.
                                        May not contain the path element '..'.
                                        May not start with the string '..'.
                                      type: string
                                  required:
                                  - key
                                  - path
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              optional:
                                description: optional field specify whether the Secret
                                  or its keys must be defined
                                type: boolean
                              secretName:
                                description: |-
                                  secretName is the name of the secret in the pod's namespace to use.
                                  More info: https://kubernetes.io/docs/concepts/storage/volumes#secret
                                type: string
                            type: object
                        required:
                        - name
                        type: object
                        x-kubernetes-validations:
                        - message: set one of configMap, secret, image and emptyDir
                          rule: '[has(self.configMap), has(self.secret), has(self.image),
                            has(self.emptyDir)].exists_one(is, is)'
                      maxItems: 16
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    when:
                      description: When is BeforeInit, to prepare files and variables;
                        AfterPlan, to check the plan; or AfterApply.
                      enum:
                      - BeforeInit
                      - AfterPlan
                      - AfterApply
                      type: string
                  required:
                  - command
                  - name
                  - when
                  type: object
                  x-kubernetes-validations:
                  - message: report, enforcement and allow are for a step whose when
                      is AfterPlan
                    rule: self.when == 'AfterPlan' || !(has(self.report) || has(self.enforcement)
                      || has(self.allow))
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              suspend:
                description: Suspend starts nothing new. A running Job finishes.
                type: boolean
              sync:
                description: Sync schedules drift checks. The reconcile-interval annotation
                  overrides it.
                properties:
                  enabled:
                    default: true
                    description: Enabled turns drift checks on.
                    type: boolean
                  period:
                    description: Period is the time between checks, such as 90s, 30m,
                      6h or 1d.
                    maxLength: 16
                    pattern: ^[0-9]+[smhd]$
                    type: string
                  policy:
                    description: |-
                      Policy limits what a drift check may change, and never exceeds spec.policy. Unless it is full-control, a check
                      that would delete or replace something waits for approval.
                    enum:
                    - observe
                    - observe-only
                    - create-only
                    - apply
                    - create-update-only
                    - full-control
                    type: string
                  schedule:
                    description: 'Schedule is a cron expression. It may begin with
                      seconds, and may use L and #.'
                    maxLength: 256
                    type: string
                  timezone:
                    description: Timezone is the schedule's IANA time zone. It defaults
                      to UTC.
                    maxLength: 64
                    type: string
                type: object
                x-kubernetes-validations:
                - message: set period or schedule, not both
                  rule: '!(has(self.period) && has(self.schedule))'
              terraform:
                description: Terraform chooses the engine and its version.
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
              validation:
                description: Validation replaces the Project's. An empty object turns
                  that off, but never its requiredValidation.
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
              values:
                description: |-
                  Values are typed input variables, which win over Variable Sets and var files. A string may hold
                  ${{ tfworkspace:NAME:outputs.KEY }} or ${{ secret:NAME.KEY }}.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              variableSetRef:
                description: VariableSetRef lists Variable Sets, read after the Project's.
                  A later set wins.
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
            required:
            - projectRef
            - source
            - terraform
            type: object
          status:
            description: Status says what has run and what the Workspace waits for.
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
              appliedSource:
                description: AppliedSource is a hash of the repository and folder,
                  or the module, that was last applied.
                type: string
              awaitingApproval:
                description: AwaitingApproval is set while a saved plan waits for
                  approval.
                properties:
                  beyondReview:
                    description: BeyondReview is true when the plan waits for something
                      that no review on a forge can pass.
                    type: boolean
                  caution:
                    description: Caution says why the plan looks like an accident.
                    type: string
                  commit:
                    description: Commit is the commit that was planned.
                    type: string
                  excluded:
                    description: Excluded is who asked for the Operation, if that
                      person's approval does not count.
                    type: string
                  needed:
                    description: Needed is how many more named approvers the Project
                      asks for. It is zero where any one approval will do.
                    format: int32
                    type: integer
                  outdated:
                    description: Outdated is set when a run started now would plan
                      something else.
                    properties:
                      commit:
                        description: Commit is the newer commit, if there is one.
                        properties:
                          author:
                            description: Author is its author's name.
                            type: string
                          effect:
                            description: Effect is Unrelated, Reverts or Changes.
                              It is empty until git has been asked.
                            type: string
                          id:
                            description: ID is the commit's full ID.
                            type: string
                          subject:
                            description: Subject is the first line of its message.
                            type: string
                        required:
                        - id
                        type: object
                      defaults:
                        description: Defaults is true when a setting that the plan
                          inherited has changed. The apply keeps the plan's.
                        type: boolean
                      inputs:
                        description: Inputs is true when a variable, a Secret or an
                          output that the plan used has changed.
                        type: boolean
                    type: object
                  quietUntil:
                    description: QuietUntil is set while nobody is told that the plan
                      waits, since a merged pull request's review may release it.
                    format: date-time
                    type: string
                  runID:
                    description: RunID is the value that the approved annotation must
                      have.
                    type: string
                  since:
                    description: Since is when the plan began to wait.
                    format: date-time
                    type: string
                  summary:
                    description: Summary counts the plan's changes.
                    properties:
                      create:
                        description: Create counts new resources.
                        format: int32
                        type: integer
                      delete:
                        description: Delete counts resources destroyed.
                        format: int32
                        type: integer
                      digest:
                        description: Digest is the same for plans whose readable changes
                          are the same, but for old IDs and other computed values.
                        type: string
                      drifted:
                        description: Drifted counts the resources that were changed
                          outside the engine in a way that bears on the plan.
                        format: int32
                        type: integer
                      failedChecks:
                        description: FailedChecks counts the assertions of check blocks
                          that do not hold.
                        format: int32
                        type: integer
                      forget:
                        description: Forget counts resources dropped from the state
                          and left standing.
                        format: int32
                        type: integer
                      hasChanges:
                        description: HasChanges is true when applying the plan would
                          change resources, outputs or the state.
                        type: boolean
                      import:
                        description: Import counts resources adopted into the state.
                        format: int32
                        type: integer
                      invoke:
                        description: Invoke counts the actions that the apply runs.
                        format: int32
                        type: integer
                      leavesNothing:
                        description: LeavesNothing is true when the plan deletes or
                          forgets every resource, and makes none.
                        type: boolean
                      move:
                        description: Move counts resources that change their address.
                        format: int32
                        type: integer
                      outputs:
                        description: Outputs counts changed outputs.
                        format: int32
                        type: integer
                      replace:
                        description: Replace counts resources destroyed and made again.
                        format: int32
                        type: integer
                      update:
                        description: Update counts resources changed in place.
                        format: int32
                        type: integer
                      warnings:
                        description: Warnings counts the plan's other warnings, with
                          identical ones as one.
                        format: int32
                        type: integer
                    type: object
                  taken:
                    description: Taken is the approval annotations as they were last
                      read, so that they can be cleared for the next approver.
                    type: string
                required:
                - runID
                - since
                - summary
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
              cost:
                description: Cost is the estimate for the latest plan.
                properties:
                  changeCents:
                    description: ChangeCents is what the plan adds. It is negative
                      for a saving.
                    format: int64
                    type: integer
                  check:
                    description: Check is the step that gave it.
                    type: string
                  currency:
                    description: Currency is a code of three letters.
                    pattern: ^[A-Z]{3}$
                    type: string
                  project:
                    description: Project is that step's. It is empty for the Workspace's
                      own, which no limit goes by.
                    type: string
                  totalCents:
                    description: TotalCents is the cost after the apply.
                    format: int64
                    type: integer
                  unpriced:
                    description: Unpriced counts the resources that the estimate leaves
                      out.
                    format: int32
                    type: integer
                required:
                - changeCents
                - check
                - currency
                type: object
              currentRunID:
                description: CurrentRunID identifies the latest run, finished or not.
                type: string
              currentRunTrigger:
                description: CurrentRunTrigger says what started the latest run.
                type: string
              defaultRef:
                description: DefaultRef is the ref that the repository's HEAD named
                  in a Terragrunt unit's latest run.
                type: string
              dependencies:
                description: Dependencies are what a Terragrunt unit takes from other
                  units, as its latest run found them.
                properties:
                  outputs:
                    description: Outputs are the names that the unit reads from any
                      of them, in order, or * for all.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 1024
                    type: array
                  units:
                    description: Units are folders, from the repository's root, in
                      order.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 128
                    type: array
                type: object
              downloadsInARow:
                description: DownloadsInARow counts, up to two, the latest plans that
                  had to download a tool.
                format: int32
                type: integer
              due:
                description: Due is the minute in which a tick next reads a Workspace
                  at rest, or never. Without it, every tick does.
                type: string
              excluded:
                description: Excluded is true when the latest run to report found
                  that the unit's exclude block forbids it.
                type: boolean
              findingKeys:
                description: FindingKeys stand for the findings of the latest plan
                  that was checked, so that a preview can tell which it adds.
                type: string
              follows:
                description: Follows is set while it follows a pull request that is
                  not merged.
                properties:
                  applied:
                    description: Applied is the latest whose apply has begun, or whose
                      plan was empty.
                    properties:
                      baseCommit:
                        description: BaseCommit is that base.
                        type: string
                      baseWatch:
                        description: BaseWatch is what the Workspace reads, as it
                          is in that base. Later pushes are compared with it.
                        properties:
                          contentDigest:
                            description: ContentDigest leaves out the paths that stand
                              only for names. It is set when there are any.
                            type: string
                          digest:
                            description: Digest covers the git objects at those paths.
                            type: string
                          paths:
                            description: Paths are files and folders, from the repository's
                              root. A slash at the end means only the names in a folder.
                            items:
                              type: string
                            type: array
                        required:
                        - digest
                        - paths
                        type: object
                      command:
                        description: Command is the ID of the comment that asked for
                          the apply.
                        format: int64
                        type: integer
                      commit:
                        description: Commit is its head. Without files, it is the
                          commit of the base that was last applied.
                        type: string
                      files:
                        description: Files are the head merged onto its base. They
                          are kept in the cluster, since the branch may be rewritten.
                        properties:
                          chunks:
                            description: Chunks counts the Secrets or ConfigMaps.
                            format: int32
                            maximum: 512
                            minimum: 0
                            type: integer
                          digest:
                            description: Digest is the SHA-256 of the compressed bytes,
                              in hex.
                            type: string
                          name:
                            description: Name is the object's key in S3. Otherwise
                              the chunks are the objects <name>-0, <name>-1 and so
                              on.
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
                      url:
                        description: URL is the pull request's page.
                        type: string
                    required:
                    - commit
                    - url
                    type: object
                  asked:
                    description: Asked is what the latest "magos apply" asks for,
                      until that has ended.
                    properties:
                      baseCommit:
                        description: BaseCommit is that base.
                        type: string
                      baseWatch:
                        description: BaseWatch is what the Workspace reads, as it
                          is in that base. Later pushes are compared with it.
                        properties:
                          contentDigest:
                            description: ContentDigest leaves out the paths that stand
                              only for names. It is set when there are any.
                            type: string
                          digest:
                            description: Digest covers the git objects at those paths.
                            type: string
                          paths:
                            description: Paths are files and folders, from the repository's
                              root. A slash at the end means only the names in a folder.
                            items:
                              type: string
                            type: array
                        required:
                        - digest
                        - paths
                        type: object
                      command:
                        description: Command is the ID of the comment that asked for
                          the apply.
                        format: int64
                        type: integer
                      commit:
                        description: Commit is its head. Without files, it is the
                          commit of the base that was last applied.
                        type: string
                      files:
                        description: Files are the head merged onto its base. They
                          are kept in the cluster, since the branch may be rewritten.
                        properties:
                          chunks:
                            description: Chunks counts the Secrets or ConfigMaps.
                            format: int32
                            maximum: 512
                            minimum: 0
                            type: integer
                          digest:
                            description: Digest is the SHA-256 of the compressed bytes,
                              in hex.
                            type: string
                          name:
                            description: Name is the object's key in S3. Otherwise
                              the chunks are the objects <name>-0, <name>-1 and so
                              on.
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
                      url:
                        description: URL is the pull request's page.
                        type: string
                    required:
                    - commit
                    - url
                    type: object
                  base:
                    description: Base is the branch that it is to be merged into.
                    type: string
                  by:
                    description: By is who first commented "magos apply".
                    type: string
                  number:
                    description: Number is its number.
                    format: int64
                    type: integer
                  reminded:
                    description: Reminded is true once notifiers have been told that
                      it has lasted long.
                    type: boolean
                  repoURL:
                    description: RepoURL is its repository's address, without a password.
                    type: string
                  since:
                    description: Since is when the Workspace began to follow it.
                    format: date-time
                    type: string
                  url:
                    description: URL is the pull request's page.
                    type: string
                  waits:
                    description: Waits is true while other Workspaces must apply that
                      first.
                    type: boolean
                required:
                - base
                - number
                - repoURL
                - since
                - url
                type: object
              footprint:
                description: Footprint is what the latest runs took.
                properties:
                  diskMiB:
                    description: DiskMiB is the disk to ask for, without the tools.
                    format: int32
                    minimum: 0
                    type: integer
                  memoryMiB:
                    description: 'MemoryMiB is the memory to ask for: the most that
                      its programs held together, with some room.'
                    format: int32
                    minimum: 0
                    type: integer
                  tools:
                    description: Tools are the providers and programs that it used,
                      but for those of the image and the tool folder.
                    items:
                      description: UsedTool is a tool that a run used.
                      properties:
                        from:
                          description: 'From says how the run got it: Package, Download,
                            Folder or OwnDownload.'
                          maxLength: 16
                          type: string
                        name:
                          description: Name is a provider's full address, or terraform,
                            opentofu or terragrunt.
                          maxLength: 200
                          type: string
                        platform:
                          description: Platform is written as the engines do, such
                            as linux_amd64.
                          maxLength: 32
                          type: string
                        sizeMiB:
                          description: SizeMiB is its size when unpacked.
                          format: int32
                          minimum: 0
                          type: integer
                        version:
                          description: Version is exact.
                          maxLength: 64
                          type: string
                      required:
                      - from
                      - name
                      - platform
                      - version
                      type: object
                    maxItems: 32
                    type: array
                type: object
              format:
                description: Format numbers the layout of this status. It never falls,
                  so an earlier release cannot write over it.
                format: int32
                type: integer
              frozen:
                description: Frozen says what keeps the saved plan from applying.
                properties:
                  by:
                    description: By is who made the Freeze.
                    type: string
                  namespace:
                    description: Namespace is the Project's, when a Freeze names one.
                    type: string
                  reason:
                    description: Reason is the Freeze's, or describes the window.
                    type: string
                  scope:
                    description: Scope is the install, the namespace or a Project,
                      in words.
                    type: string
                  until:
                    description: Until is when it ends, if that is known.
                    format: date-time
                    type: string
                  window:
                    description: Window is true when a Project's windows do it.
                    type: boolean
                required:
                - reason
                - scope
                type: object
              inherited:
                description: Inherited says which settings come from the Project's
                  defaults and the install's.
                properties:
                  settings:
                    description: Settings are the first 100 of those that a default
                      names.
                    items:
                      description: Setting says where one setting comes from. It has
                        no value.
                      properties:
                        from:
                          description: From is Workspace, Project or Install.
                          type: string
                        name:
                          description: Name is its path in a spec, such as pod.env[AWS_REGION].
                          type: string
                        shadows:
                          description: Shadows are those whose setting of this name
                            loses.
                          items:
                            description: Layer is a place where settings are made.
                            type: string
                          type: array
                      required:
                      - from
                      - name
                      type: object
                    type: array
                  sync:
                    description: Sync is the Workspace's with the defaults filled
                      in. It is absent when they add nothing.
                    properties:
                      enabled:
                        description: Enabled turns drift checks on or off for a Workspace
                          that has no sync.
                        type: boolean
                      period:
                        description: Period is the time between checks, such as 90s,
                          30m, 6h or 1d.
                        maxLength: 16
                        pattern: ^[0-9]+[smhd]$
                        type: string
                      policy:
                        description: Policy limits what a drift check may change.
                          It never raises a Workspace's policy.
                        enum:
                        - observe
                        - observe-only
                        - create-only
                        - apply
                        - create-update-only
                        - full-control
                        type: string
                      schedule:
                        description: 'Schedule is a cron expression. It may begin
                          with seconds, and may use L and #.'
                        maxLength: 256
                        type: string
                      timezone:
                        description: Timezone is the schedule's IANA time zone. It
                          defaults to UTC.
                        maxLength: 64
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: set period or schedule, not both
                      rule: '!(has(self.period) && has(self.schedule))'
                type: object
              lastApplyRunID:
                description: LastApplyRunID identifies the latest run whose apply
                  has ended, well or not.
                type: string
              lastCheck:
                description: LastCheck is the latest plan of the whole module, whatever
                  started it.
                properties:
                  runID:
                    description: RunID identifies the run or the probe.
                    type: string
                  time:
                    description: Time is when its plan was taken in.
                    format: date-time
                    type: string
                  unapplied:
                    description: Unapplied counts its plan's changes, unless there
                      were none or they have all been applied.
                    properties:
                      create:
                        description: Create counts new resources.
                        format: int32
                        type: integer
                      delete:
                        description: Delete counts resources destroyed.
                        format: int32
                        type: integer
                      digest:
                        description: Digest is the same for plans whose readable changes
                          are the same, but for old IDs and other computed values.
                        type: string
                      drifted:
                        description: Drifted counts the resources that were changed
                          outside the engine in a way that bears on the plan.
                        format: int32
                        type: integer
                      failedChecks:
                        description: FailedChecks counts the assertions of check blocks
                          that do not hold.
                        format: int32
                        type: integer
                      forget:
                        description: Forget counts resources dropped from the state
                          and left standing.
                        format: int32
                        type: integer
                      hasChanges:
                        description: HasChanges is true when applying the plan would
                          change resources, outputs or the state.
                        type: boolean
                      import:
                        description: Import counts resources adopted into the state.
                        format: int32
                        type: integer
                      invoke:
                        description: Invoke counts the actions that the apply runs.
                        format: int32
                        type: integer
                      leavesNothing:
                        description: LeavesNothing is true when the plan deletes or
                          forgets every resource, and makes none.
                        type: boolean
                      move:
                        description: Move counts resources that change their address.
                        format: int32
                        type: integer
                      outputs:
                        description: Outputs counts changed outputs.
                        format: int32
                        type: integer
                      replace:
                        description: Replace counts resources destroyed and made again.
                        format: int32
                        type: integer
                      update:
                        description: Update counts resources changed in place.
                        format: int32
                        type: integer
                      warnings:
                        description: Warnings counts the plan's other warnings, with
                          identical ones as one.
                        format: int32
                        type: integer
                    type: object
                required:
                - runID
                - time
                type: object
              lastFullRun:
                description: LastFullRun is the latest run that has ended and was
                  no Operation's. What runs next is decided from it.
                properties:
                  editedSince:
                    description: EditedSince is true once an Operation has edited
                      the state, which calls for another.
                    type: boolean
                  run:
                    description: Run is how it ended.
                    properties:
                      abandoned:
                        description: Abandoned has become a doubt.
                        properties:
                          kept:
                            description: Kept is true when only an administrator can
                              restore it.
                            type: boolean
                          stateKey:
                            description: StateKey is the key that leads to it.
                            type: string
                          workspace:
                            description: Workspace is the name of the one that had
                              it, unless it was in the place that is now empty.
                            type: string
                        required:
                        - stateKey
                        type: object
                      afterMerge:
                        description: AfterMerge is true when the run's commit is known
                          to hold the merge of the pull request that was followed.
                        type: boolean
                      approval:
                        description: Approval is set once the plan has been approved.
                        properties:
                          approver:
                            description: Approver is set only when the API server
                              or the forge vouched for the name.
                            type: string
                          pullRequest:
                            description: PullRequest is the address of the pull request
                              whose review released the plan.
                            type: string
                          time:
                            description: Time is when the approval was seen.
                            format: date-time
                            type: string
                        required:
                        - time
                        type: object
                      approvers:
                        description: Approvers are the named people who have approved
                          so far.
                        items:
                          type: string
                        type: array
                      attempt:
                        description: Attempt counts the runs in a row with these inputs
                          that did not succeed, this one included.
                        format: int32
                        type: integer
                      attemptsWithoutApply:
                        description: AttemptsWithoutApply counts those of the attempts
                          that ended before their apply.
                        format: int32
                        type: integer
                      blockedWithoutChanges:
                        description: BlockedWithoutChanges is true when a check blocked
                          an empty plan. The next drift check then runs the checks
                          too.
                        type: boolean
                      commit:
                        description: Commit is the commit that was planned or, before
                          that, the one that the run is pinned to.
                        type: string
                      contested:
                        description: Contested is the state that the run found, when
                          another Workspace owns it.
                        properties:
                          backend:
                            description: Backend is the backend's type, or "default".
                            maxLength: 63
                            type: string
                          encryptedFor:
                            description: EncryptedFor is a hash of the inputs with
                              which an encrypted state was last written.
                            type: string
                          lineage:
                            description: Lineage is a hash of the state's lineage.
                              It is empty when there is no state.
                            pattern: ^[0-9a-f]{16}$
                            type: string
                          place:
                            description: Place is a hash of where in that backend
                              the state is. One Workspace at a time may own a place.
                            pattern: ^[0-9a-f]{16}$
                            type: string
                          resources:
                            description: Resources counts managed resource instances.
                            format: int32
                            type: integer
                          serial:
                            description: Serial is the engine's count of the state's
                              changes.
                            format: int64
                            type: integer
                        type: object
                      destroy:
                        description: Destroy has become the kind.
                        type: boolean
                      detectedRevision:
                        description: DetectedRevision is the pushed commit that was
                          known when the run started.
                        type: string
                      inputs:
                        description: Inputs identifies what the run was started with.
                        properties:
                          configuration:
                            description: Configuration covers the spec and its ProviderConfigs.
                            type: string
                          credentials:
                            description: Credentials is the version of the repository
                              Secret. Changing it only retries a failed run.
                            type: string
                          defaults:
                            description: Defaults covers the inherited settings that
                              can change a plan. Changing it starts no run.
                            type: string
                          dependencies:
                            description: Dependencies covers the outputs that it takes
                              from other Workspaces.
                            type: string
                          optional:
                            description: Optional lists the optional references that
                              had their source.
                            items:
                              description: OptionalSource is an optional reference
                                whose source exists.
                              properties:
                                key:
                                  description: Key is set when the key is known to
                                    count.
                                  type: string
                                kind:
                                  description: Kind is Secret or ConfigMap.
                                  type: string
                                name:
                                  description: Name is the object's name.
                                  type: string
                                uid:
                                  description: UID tells the object from a later one
                                    of the same name.
                                  type: string
                              required:
                              - kind
                              - name
                              - uid
                              type: object
                            type: array
                          ref:
                            description: Ref covers the repository and the target
                              revision.
                            type: string
                          sources:
                            description: Sources lists the Secrets and ConfigMaps
                              that the run reads.
                            items:
                              description: SourceVersion is one version of a Secret
                                or a ConfigMap.
                              properties:
                                kind:
                                  description: Kind is Secret or ConfigMap.
                                  type: string
                                name:
                                  description: Name is the object's name.
                                  type: string
                                version:
                                  description: Version is the object's resourceVersion.
                                  type: string
                              required:
                              - kind
                              - name
                              - version
                              type: object
                            type: array
                          variables:
                            description: Variables covers the effective variables
                              and the versions of their sources.
                            type: string
                        required:
                        - configuration
                        type: object
                      kind:
                        description: Kind is Reconcile, Destroy or Operation.
                        type: string
                      newerCommit:
                        description: NewerCommit is the latest commit that was compared
                          with the saved plan.
                        properties:
                          author:
                            description: Author is its author's name.
                            type: string
                          effect:
                            description: Effect is Unrelated, Reverts or Changes.
                              It is empty until git has been asked.
                            type: string
                          id:
                            description: ID is the commit's full ID.
                            type: string
                          subject:
                            description: Subject is the first line of its message.
                            type: string
                        required:
                        - id
                        type: object
                      number:
                        description: Number counts the Workspace's runs.
                        format: int64
                        type: integer
                      operation:
                        description: Operation is what a run of that kind carries
                          out.
                        properties:
                          description:
                            description: Description says what it does, once its plan
                              has masked that.
                            type: string
                          name:
                            description: Name is the Operation's.
                            type: string
                          spec:
                            description: |-
                              Spec is a copy. It has requestedBy only if the API server vouched for the name, and the state of a Rollback.
                              In a Workspace's status it lacks the addresses' keys and an import's ID.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          uid:
                            description: UID tells it from another of that name.
                            type: string
                        required:
                        - name
                        - spec
                        - uid
                        type: object
                      ordered:
                        description: Ordered is true when a Rollout's earlier steps
                          had applied these inputs as the run started.
                        type: boolean
                      outcome:
                        description: Outcome is set once the run has ended.
                        properties:
                          endTime:
                            description: EndTime is when the run ended.
                            format: date-time
                            type: string
                          message:
                            description: Message explains the reason.
                            type: string
                          reason:
                            description: Reason is the cause in one word.
                            type: string
                          result:
                            description: Result is Applied, NoChanges, Observed, Failed,
                              Denied, Rejected or Discarded.
                            type: string
                          reviewed:
                            description: Reviewed is true when a person approved or
                              rejected the plan.
                            type: boolean
                          reviewer:
                            description: Reviewer is that person, when the API server
                              vouches for the name.
                            type: string
                        type: object
                      overriddenBy:
                        description: OverriddenBy is who let the run through the freezes.
                        type: string
                      planDigest:
                        description: PlanDigest identifies the saved plan.
                        type: string
                      policy:
                        description: Policy is the limit on this run's changes.
                        enum:
                        - observe
                        - observe-only
                        - create-only
                        - apply
                        - create-update-only
                        - full-control
                        type: string
                      probe:
                        description: Probe is set for a drift check that began as
                          one.
                        properties:
                          basisRunID:
                            description: BasisRunID identifies the run that it repeats.
                            type: string
                          finding:
                            description: Finding says why the check went on as a real
                              run.
                            type: string
                        required:
                        - basisRunID
                        type: object
                      requests:
                        description: Requests are the one-shot annotations that the
                          run answers.
                        properties:
                          acceptState:
                            description: AcceptState is the value of accept-state.
                            type: string
                          reconcile:
                            description: Reconcile is the value of reconcile-request.
                            type: string
                          restoreState:
                            description: RestoreState is the value of restore-state.
                            type: string
                          unlock:
                            description: Unlock is the value of unlock.
                            type: string
                        type: object
                      retryTime:
                        description: RetryTime is when a failed run is tried again.
                          It is absent while the state is on hold.
                        format: date-time
                        type: string
                      stage:
                        description: Stage is Planning, Planned, Applying or Ended.
                        type: string
                      startTime:
                        description: StartTime is when the run started. Its plan read
                          nothing before then.
                        format: date-time
                        type: string
                      takesOver:
                        description: TakesOver is true when another Workspace was
                          the last to apply to the state.
                        type: boolean
                      tree:
                        description: Tree is a digest of all the planned commit's
                          files.
                        type: string
                      unmerged:
                        description: Unmerged is what the run plans while the Workspace
                          follows a pull request.
                        properties:
                          baseCommit:
                            description: BaseCommit is that base.
                            type: string
                          baseWatch:
                            description: BaseWatch is what the Workspace reads, as
                              it is in that base. Later pushes are compared with it.
                            properties:
                              contentDigest:
                                description: ContentDigest leaves out the paths that
                                  stand only for names. It is set when there are any.
                                type: string
                              digest:
                                description: Digest covers the git objects at those
                                  paths.
                                type: string
                              paths:
                                description: Paths are files and folders, from the
                                  repository's root. A slash at the end means only
                                  the names in a folder.
                                items:
                                  type: string
                                type: array
                            required:
                            - digest
                            - paths
                            type: object
                          command:
                            description: Command is the ID of the comment that asked
                              for the apply.
                            format: int64
                            type: integer
                          commit:
                            description: Commit is its head. Without files, it is
                              the commit of the base that was last applied.
                            type: string
                          files:
                            description: Files are the head merged onto its base.
                              They are kept in the cluster, since the branch may be
                              rewritten.
                            properties:
                              chunks:
                                description: Chunks counts the Secrets or ConfigMaps.
                                format: int32
                                maximum: 512
                                minimum: 0
                                type: integer
                              digest:
                                description: Digest is the SHA-256 of the compressed
                                  bytes, in hex.
                                type: string
                              name:
                                description: Name is the object's key in S3. Otherwise
                                  the chunks are the objects <name>-0, <name>-1 and
                                  so on.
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
                          url:
                            description: URL is the pull request's page.
                            type: string
                        required:
                        - commit
                        - url
                        type: object
                      unrelatedCommit:
                        description: |-
                          UnrelatedCommit is the one before it, if that left the plan's files alone. The detected-revision annotation
                          is written after the status, and holds it until then.
                        type: string
                      warnings:
                        description: Warnings are the run's faults that did not stop
                          it.
                        items:
                          type: string
                        type: array
                      wasFrozen:
                        description: WasFrozen is true once a freeze has held the
                          plan. It then applies only if it is still current.
                        type: boolean
                      watch:
                        description: Watch says which paths the plan depends on.
                        properties:
                          contentDigest:
                            description: ContentDigest leaves out the paths that stand
                              only for names. It is set when there are any.
                            type: string
                          digest:
                            description: Digest covers the git objects at those paths.
                            type: string
                          paths:
                            description: Paths are files and folders, from the repository's
                              root. A slash at the end means only the names in a folder.
                            items:
                              type: string
                            type: array
                        required:
                        - digest
                        - paths
                        type: object
                    required:
                    - inputs
                    - number
                    - stage
                    type: object
                  trigger:
                    description: Trigger says what started it.
                    type: string
                required:
                - run
                - trigger
                type: object
              lastReconcileTime:
                description: LastReconcileTime is when a run last started or ended.
                format: date-time
                type: string
              lastSuccess:
                description: LastSuccess describes the latest run that ended well.
                properties:
                  checkedCommit:
                    description: CheckedCommit is the newest commit known to leave
                      the watched paths as they are in commit.
                    type: string
                  commit:
                    description: Commit is the commit that the run used.
                    type: string
                  defaultRef:
                    description: DefaultRef is the ref that the repository's HEAD
                      named.
                    type: string
                  inputs:
                    description: Inputs identifies what the run was started with.
                    properties:
                      configuration:
                        description: Configuration covers the spec and its ProviderConfigs.
                        type: string
                      credentials:
                        description: Credentials is the version of the repository
                          Secret. Changing it only retries a failed run.
                        type: string
                      defaults:
                        description: Defaults covers the inherited settings that can
                          change a plan. Changing it starts no run.
                        type: string
                      dependencies:
                        description: Dependencies covers the outputs that it takes
                          from other Workspaces.
                        type: string
                      optional:
                        description: Optional lists the optional references that had
                          their source.
                        items:
                          description: OptionalSource is an optional reference whose
                            source exists.
                          properties:
                            key:
                              description: Key is set when the key is known to count.
                              type: string
                            kind:
                              description: Kind is Secret or ConfigMap.
                              type: string
                            name:
                              description: Name is the object's name.
                              type: string
                            uid:
                              description: UID tells the object from a later one of
                                the same name.
                              type: string
                          required:
                          - kind
                          - name
                          - uid
                          type: object
                        type: array
                      ref:
                        description: Ref covers the repository and the target revision.
                        type: string
                      sources:
                        description: Sources lists the Secrets and ConfigMaps that
                          the run reads.
                        items:
                          description: SourceVersion is one version of a Secret or
                            a ConfigMap.
                          properties:
                            kind:
                              description: Kind is Secret or ConfigMap.
                              type: string
                            name:
                              description: Name is the object's name.
                              type: string
                            version:
                              description: Version is the object's resourceVersion.
                              type: string
                          required:
                          - kind
                          - name
                          - version
                          type: object
                        type: array
                      variables:
                        description: Variables covers the effective variables and
                          the versions of their sources.
                        type: string
                    required:
                    - configuration
                    type: object
                  repeats:
                    description: Repeats counts the drift checks in a row that had
                      changes to apply.
                    format: int32
                    type: integer
                  runID:
                    description: RunID identifies the run.
                    type: string
                  tree:
                    description: Tree is a digest of all the commit's files.
                    type: string
                  unapplied:
                    description: Unapplied is true when these inputs were only observed,
                      and never reached the infrastructure or the state.
                    type: boolean
                  unmerged:
                    description: Unmerged is set when the run used a pull request's
                      files.
                    properties:
                      baseCommit:
                        description: BaseCommit is that base.
                        type: string
                      baseWatch:
                        description: BaseWatch is what the Workspace reads, as it
                          is in that base. Later pushes are compared with it.
                        properties:
                          contentDigest:
                            description: ContentDigest leaves out the paths that stand
                              only for names. It is set when there are any.
                            type: string
                          digest:
                            description: Digest covers the git objects at those paths.
                            type: string
                          paths:
                            description: Paths are files and folders, from the repository's
                              root. A slash at the end means only the names in a folder.
                            items:
                              type: string
                            type: array
                        required:
                        - digest
                        - paths
                        type: object
                      command:
                        description: Command is the ID of the comment that asked for
                          the apply.
                        format: int64
                        type: integer
                      commit:
                        description: Commit is its head. Without files, it is the
                          commit of the base that was last applied.
                        type: string
                      files:
                        description: Files are the head merged onto its base. They
                          are kept in the cluster, since the branch may be rewritten.
                        properties:
                          chunks:
                            description: Chunks counts the Secrets or ConfigMaps.
                            format: int32
                            maximum: 512
                            minimum: 0
                            type: integer
                          digest:
                            description: Digest is the SHA-256 of the compressed bytes,
                              in hex.
                            type: string
                          name:
                            description: Name is the object's key in S3. Otherwise
                              the chunks are the objects <name>-0, <name>-1 and so
                              on.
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
                      url:
                        description: URL is the pull request's page.
                        type: string
                    required:
                    - commit
                    - url
                    type: object
                  watch:
                    description: Watch says which paths the run depended on.
                    properties:
                      contentDigest:
                        description: ContentDigest leaves out the paths that stand
                          only for names. It is set when there are any.
                        type: string
                      digest:
                        description: Digest covers the git objects at those paths.
                        type: string
                      paths:
                        description: Paths are files and folders, from the repository's
                          root. A slash at the end means only the names in a folder.
                        items:
                          type: string
                        type: array
                    required:
                    - digest
                    - paths
                    type: object
                required:
                - inputs
                - runID
                type: object
              message:
                description: Message explains the reason and, where there is one,
                  the remedy.
                type: string
              missingSources:
                description: MissingSources are the optional sources that the latest
                  run used and that have gone since.
                items:
                  description: MissingSource is an optional source that was in use
                    and has gone.
                  properties:
                    key:
                      description: Key is set when the key is known to count.
                      type: string
                    kind:
                      description: Kind is Secret or ConfigMap.
                      type: string
                    name:
                      description: Name is the object's name.
                      type: string
                    since:
                      description: Since is when it was first missed.
                      format: date-time
                      type: string
                  required:
                  - kind
                  - name
                  - since
                  type: object
                type: array
              nextOperation:
                description: NextOperation names the Operation that waits for its
                  turn.
                type: string
              nextReconcileTime:
                description: NextReconcileTime is when the next drift check falls
                  due.
                format: date-time
                type: string
              observedGeneration:
                description: |-
                  ObservedGeneration is the 'Generation' of the Service that
                  was last processed by the controller.
                format: int64
                type: integer
              observedRevision:
                description: ObservedRevision is the commit that was last applied.
                type: string
              otherWorkspaces:
                description: OtherWorkspaces are those that the backend held when
                  a run last asked it.
                properties:
                  more:
                    description: More counts the rest.
                    format: int32
                    type: integer
                  names:
                    description: Names are the first 256, in order.
                    items:
                      maxLength: 90
                      type: string
                    maxItems: 256
                    type: array
                type: object
              outbox:
                description: Outbox holds what is yet to be told and recorded.
                properties:
                  count:
                    description: Count is the number of the latest Notice.
                    format: int64
                    type: integer
                  driftDigest:
                    description: DriftDigest tells the last drift from others.
                    type: string
                  drifting:
                    description: Drifting is true from a drift check that finds changes
                      until a run leaves none.
                    type: boolean
                  failing:
                    description: Failing tells the last failure from others, until
                      a run succeeds.
                    type: string
                  lost:
                    description: Lost counts the Notices that did not fit since the
                      outbox was last empty.
                    format: int32
                    type: integer
                  notices:
                    description: Notices come oldest first.
                    items:
                      description: Notice is one event. One with an action also goes
                        in the History.
                      properties:
                        action:
                          description: |-
                            Action is apply, destroy, approval, rejection, denial, suspension, resumption, deletion, operation,
                            override, freeze, unfreeze, removal, confirmation, follow, unfollow, loss or a request's name.
                          type: string
                        approved:
                          description: Approved is true for an apply that a person
                            released, named or not.
                          type: boolean
                        author:
                          description: Author is the name that the commit gives.
                          type: string
                        by:
                          description: By is the person who acted, or who approved
                            an apply. It is set only when the API server vouches for
                            the name.
                          type: string
                        changes:
                          description: Changes are the plan's first changes, each
                            an action and an address. The destructive ones come first.
                          items:
                            type: string
                          type: array
                        changesMade:
                          description: ChangesMade is true when the changes are not
                            the plan's, but those that an unsuccessful apply made
                            or began.
                          type: boolean
                        commit:
                          description: Commit is the commit that was planned.
                          type: string
                        cost:
                          description: Cost is a check's estimate for the plan.
                          properties:
                            changeCents:
                              description: ChangeCents is what the plan adds. It is
                                negative for a saving.
                              format: int64
                              type: integer
                            check:
                              description: Check is the step that gave it.
                              type: string
                            currency:
                              description: Currency is a code of three letters.
                              pattern: ^[A-Z]{3}$
                              type: string
                            project:
                              description: Project is that step's. It is empty for
                                the Workspace's own, which no limit goes by.
                              type: string
                            totalCents:
                              description: TotalCents is the cost after the apply.
                              format: int64
                              type: integer
                            unpriced:
                              description: Unpriced counts the resources that the
                                estimate leaves out.
                              format: int32
                              type: integer
                          required:
                          - changeCents
                          - check
                          - currency
                          type: object
                        drift:
                          description: Drift is the Run's.
                          items:
                            type: string
                          type: array
                        findings:
                          description: Findings are the plan's gravest.
                          items:
                            description: Finding is what a policy, a check or a limit
                              on cost has to say of a plan. Its texts are users'.
                            properties:
                              action:
                                description: Action is Deny or Error, which block
                                  the plan; Audit, which asks for approval; or Advisory.
                                type: string
                              existing:
                                description: Existing is true in a preview when the
                                  Workspace's own latest checked plan had the finding
                                  too.
                                type: boolean
                              file:
                                description: File is a path from the repository's
                                  root.
                                type: string
                              line:
                                description: Line counts from 1 in that file.
                                format: int32
                                type: integer
                              message:
                                description: Message is its own message, or why it
                                  could not be evaluated.
                                type: string
                              policy:
                                description: Policy is the name of the policy, of
                                  the check, or of the Project that limits cost.
                                type: string
                              resource:
                                description: Resource is the address that it concerns.
                                type: string
                              rule:
                                description: Rule is the check's name for what it
                                  found.
                                type: string
                              source:
                                description: Source is Check or Cost. It is absent
                                  for a policy.
                                type: string
                            required:
                            - message
                            - policy
                            type: object
                          type: array
                        id:
                          description: ID is that of the run or, without one, of the
                            change to the object. With Action it is unique.
                          type: string
                        message:
                          description: Message is the start of the status's message.
                          type: string
                        moreChanges:
                          description: MoreChanges counts the rest.
                          format: int32
                          type: integer
                        number:
                          description: Number counts the Workspace's Notices.
                          format: int64
                          type: integer
                        operation:
                          description: Operation says which Operation the run carried
                            out.
                          type: string
                        packedChanges:
                          description: PackedChanges has the rest, a line each and
                            gzipped, as far as they fit in 48 KiB.
                          format: byte
                          type: string
                        partial:
                          description: Partial says what a failed apply had changed.
                          type: string
                        phase:
                          description: Phase is the Workspace's.
                          type: string
                        planDigest:
                          description: PlanDigest identifies the saved plan.
                          type: string
                        pullRequest:
                          description: PullRequest is the address of the pull request
                            whose review did, or that the Workspace followed.
                          type: string
                        reason:
                          description: Reason is the Workspace's, or the run's when
                            that has ended.
                          type: string
                        recovered:
                          description: Recovered is true for the first success after
                            a failure.
                          type: boolean
                        repeat:
                          description: Repeat is true for a failure or a drift that
                            has been told before.
                          type: boolean
                        requestedBy:
                          description: RequestedBy is who asked for it.
                          type: string
                        result:
                          description: Result is how the run ended.
                          type: string
                        routine:
                          description: Routine is true while its drift check has found
                            nothing new. It needs no delivery once that Run has a
                            result.
                          type: boolean
                        sinkOnly:
                          description: SinkOnly is true for one that stayed routine
                            to the end, and that the sink did not take at once.
                          type: boolean
                        subject:
                          description: Subject is the first line of its message.
                          type: string
                        summary:
                          description: Summary counts the plan's changes.
                          properties:
                            create:
                              description: Create counts new resources.
                              format: int32
                              type: integer
                            delete:
                              description: Delete counts resources destroyed.
                              format: int32
                              type: integer
                            digest:
                              description: Digest is the same for plans whose readable
                                changes are the same, but for old IDs and other computed
                                values.
                              type: string
                            drifted:
                              description: Drifted counts the resources that were
                                changed outside the engine in a way that bears on
                                the plan.
                              format: int32
                              type: integer
                            failedChecks:
                              description: FailedChecks counts the assertions of check
                                blocks that do not hold.
                              format: int32
                              type: integer
                            forget:
                              description: Forget counts resources dropped from the
                                state and left standing.
                              format: int32
                              type: integer
                            hasChanges:
                              description: HasChanges is true when applying the plan
                                would change resources, outputs or the state.
                              type: boolean
                            import:
                              description: Import counts resources adopted into the
                                state.
                              format: int32
                              type: integer
                            invoke:
                              description: Invoke counts the actions that the apply
                                runs.
                              format: int32
                              type: integer
                            leavesNothing:
                              description: LeavesNothing is true when the plan deletes
                                or forgets every resource, and makes none.
                              type: boolean
                            move:
                              description: Move counts resources that change their
                                address.
                              format: int32
                              type: integer
                            outputs:
                              description: Outputs counts changed outputs.
                              format: int32
                              type: integer
                            replace:
                              description: Replace counts resources destroyed and
                                made again.
                              format: int32
                              type: integer
                            update:
                              description: Update counts resources changed in place.
                              format: int32
                              type: integer
                            warnings:
                              description: Warnings counts the plan's other warnings,
                                with identical ones as one.
                              format: int32
                              type: integer
                          type: object
                        time:
                          description: Time is when the status recorded it.
                          format: date-time
                          type: string
                        trigger:
                          description: Trigger says what started the run.
                          type: string
                        type:
                          description: Type is the CloudEvent's.
                          type: string
                      required:
                      - id
                      - number
                      - time
                      - type
                      type: object
                    type: array
                  suspended:
                    description: Suspended is spec.suspend as it was last told.
                    type: boolean
                type: object
              outputs:
                description: Outputs lists the module's outputs. Their values are
                  in the Secret <workspace>-outputs.
                items:
                  description: Output describes one output without its value.
                  properties:
                    digest:
                      description: Digest changes when the value does. It is keyed
                        with a value kept in the state, so it cannot be guessed from.
                      type: string
                    json:
                      description: JSON is true when the Secret holds the value as
                        JSON, and false when it is a string stored as it is.
                      type: boolean
                    name:
                      description: Name is the output's name, and its key in the outputs
                        Secret.
                      type: string
                    "null":
                      description: Null is true when the value is null. The Secret
                        then has no key for it.
                      type: boolean
                    sensitive:
                      description: Sensitive is true when the module marks the output
                        so, or it holds a secret that the run was given.
                      type: boolean
                    shape:
                      description: |-
                        Shape says which parts of a structured value are sets, lists and maps, since JSON does not. It holds no name
                        and no value.
                      type: string
                  required:
                  - digest
                  - name
                  type: object
                type: array
              outputsChangeTime:
                description: OutputsChangeTime is when the outputs last changed.
                format: date-time
                type: string
              phase:
                description: Phase is the state in one word.
                type: string
              policyViolations:
                description: PolicyViolations are what policies and checks found in
                  the latest plan.
                items:
                  description: Finding is what a policy, a check or a limit on cost
                    has to say of a plan. Its texts are users'.
                  properties:
                    action:
                      description: Action is Deny or Error, which block the plan;
                        Audit, which asks for approval; or Advisory.
                      type: string
                    existing:
                      description: Existing is true in a preview when the Workspace's
                        own latest checked plan had the finding too.
                      type: boolean
                    file:
                      description: File is a path from the repository's root.
                      type: string
                    line:
                      description: Line counts from 1 in that file.
                      format: int32
                      type: integer
                    message:
                      description: Message is its own message, or why it could not
                        be evaluated.
                      type: string
                    policy:
                      description: Policy is the name of the policy, of the check,
                        or of the Project that limits cost.
                      type: string
                    resource:
                      description: Resource is the address that it concerns.
                      type: string
                    rule:
                      description: Rule is the check's name for what it found.
                      type: string
                    source:
                      description: Source is Check or Cost. It is absent for a policy.
                      type: string
                  required:
                  - message
                  - policy
                  type: object
                type: array
              projects:
                description: 'Projects are those whose rules bind it: its own, and
                  any that it or its state has left without being released.'
                items:
                  type: string
                type: array
              reason:
                description: Reason says, in one word, why the object is in this phase.
                type: string
              recovery:
                description: Recovery is set while an interrupted run or a doubtful
                  state needs care.
                properties:
                  doubts:
                    description: Doubts keep plans from applying by themselves.
                    items:
                      description: |-
                        Doubt is something known of a state that keeps plans from applying by themselves. It is kept in the state's record
                        too, so it holds whichever Workspace comes to have that state.
                      properties:
                        kept:
                          description: Kept is true when the install has a copy of
                            a state that would settle it.
                          type: boolean
                        mergeCommit:
                          description: MergeCommit is set once that has been merged.
                          type: string
                        pullRequest:
                          description: PullRequest is the address of the pull request
                            that was applied before its merge.
                          type: string
                        reason:
                          description: |-
                            Reason is Interrupted, StateEdited, Restored, OwnerlessState, StateKept, StateLost, PossibleRename, OnlyObserved,
                            DriftRemoves or UndoesUnmerged.
                          type: string
                        runID:
                          description: RunID identifies the run that raised it.
                          type: string
                        settledBy:
                          description: SettledBy is a hash of the files and inputs
                            whose empty plan shows that the state tracks all that
                            was built.
                          type: string
                        stateKey:
                          description: StateKey is the key that leads to that state.
                          type: string
                        workspace:
                          description: Workspace names another whose state may track
                            the same resources.
                          type: string
                      required:
                      - reason
                      type: object
                    type: array
                  editedBy:
                    description: EditedBy has become a doubt.
                    type: string
                  hold:
                    description: Hold stops all runs until restore-state or accept-state
                      names its run ID.
                    properties:
                      rescued:
                        description: Rescued is the state that the run could not save
                          to the backend.
                        properties:
                          chunks:
                            description: Chunks counts the Secrets or ConfigMaps.
                            format: int32
                            maximum: 512
                            minimum: 0
                            type: integer
                          digest:
                            description: Digest is the SHA-256 of the compressed bytes,
                              in hex.
                            type: string
                          name:
                            description: Name is the object's key in S3. Otherwise
                              the chunks are the objects <name>-0, <name>-1 and so
                              on.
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
                      runID:
                        description: RunID identifies the run that raised the hold.
                        type: string
                    required:
                    - runID
                    type: object
                  interrupted:
                    description: Interrupted is set from a hard kill until a run succeeds.
                    properties:
                      applying:
                        description: Applying has become a doubt.
                        type: boolean
                      ended:
                        description: Ended is true when the kubelet confirmed that
                          the pod had ended.
                        type: boolean
                      host:
                        description: Host is the host name that the runner's locks
                          carry. It is empty when that name is not the pod's alone.
                        type: string
                      runID:
                        description: RunID identifies the run.
                        type: string
                    required:
                    - runID
                    type: object
                  lock:
                    description: Lock is the state lock that stopped the latest run.
                    properties:
                      created:
                        description: Created is when the lock was taken, as the engine
                          prints it.
                        type: string
                      id:
                        description: ID is the value that the unlock annotation must
                          have.
                        type: string
                      who:
                        description: Who is user@host of the lock's holder.
                        type: string
                    required:
                    - id
                    type: object
                  partialRunID:
                    description: PartialRunID is a run whose apply failed before any
                      had succeeded. A destroy uses its inputs.
                    type: string
                type: object
              removed:
                description: Removed is set while the root is gone from git, and nobody
                  has destroyed its infrastructure or let it go.
                properties:
                  commit:
                    description: Commit is the first that was seen to lack it.
                    type: string
                required:
                - commit
                type: object
              run:
                description: Run is the progress of the latest run.
                properties:
                  abandoned:
                    description: Abandoned has become a doubt.
                    properties:
                      kept:
                        description: Kept is true when only an administrator can restore
                          it.
                        type: boolean
                      stateKey:
                        description: StateKey is the key that leads to it.
                        type: string
                      workspace:
                        description: Workspace is the name of the one that had it,
                          unless it was in the place that is now empty.
                        type: string
                    required:
                    - stateKey
                    type: object
                  afterMerge:
                    description: AfterMerge is true when the run's commit is known
                      to hold the merge of the pull request that was followed.
                    type: boolean
                  approval:
                    description: Approval is set once the plan has been approved.
                    properties:
                      approver:
                        description: Approver is set only when the API server or the
                          forge vouched for the name.
                        type: string
                      pullRequest:
                        description: PullRequest is the address of the pull request
                          whose review released the plan.
                        type: string
                      time:
                        description: Time is when the approval was seen.
                        format: date-time
                        type: string
                    required:
                    - time
                    type: object
                  approvers:
                    description: Approvers are the named people who have approved
                      so far.
                    items:
                      type: string
                    type: array
                  attempt:
                    description: Attempt counts the runs in a row with these inputs
                      that did not succeed, this one included.
                    format: int32
                    type: integer
                  attemptsWithoutApply:
                    description: AttemptsWithoutApply counts those of the attempts
                      that ended before their apply.
                    format: int32
                    type: integer
                  blockedWithoutChanges:
                    description: BlockedWithoutChanges is true when a check blocked
                      an empty plan. The next drift check then runs the checks too.
                    type: boolean
                  commit:
                    description: Commit is the commit that was planned or, before
                      that, the one that the run is pinned to.
                    type: string
                  contested:
                    description: Contested is the state that the run found, when another
                      Workspace owns it.
                    properties:
                      backend:
                        description: Backend is the backend's type, or "default".
                        maxLength: 63
                        type: string
                      encryptedFor:
                        description: EncryptedFor is a hash of the inputs with which
                          an encrypted state was last written.
                        type: string
                      lineage:
                        description: Lineage is a hash of the state's lineage. It
                          is empty when there is no state.
                        pattern: ^[0-9a-f]{16}$
                        type: string
                      place:
                        description: Place is a hash of where in that backend the
                          state is. One Workspace at a time may own a place.
                        pattern: ^[0-9a-f]{16}$
                        type: string
                      resources:
                        description: Resources counts managed resource instances.
                        format: int32
                        type: integer
                      serial:
                        description: Serial is the engine's count of the state's changes.
                        format: int64
                        type: integer
                    type: object
                  destroy:
                    description: Destroy has become the kind.
                    type: boolean
                  detectedRevision:
                    description: DetectedRevision is the pushed commit that was known
                      when the run started.
                    type: string
                  inputs:
                    description: Inputs identifies what the run was started with.
                    properties:
                      configuration:
                        description: Configuration covers the spec and its ProviderConfigs.
                        type: string
                      credentials:
                        description: Credentials is the version of the repository
                          Secret. Changing it only retries a failed run.
                        type: string
                      defaults:
                        description: Defaults covers the inherited settings that can
                          change a plan. Changing it starts no run.
                        type: string
                      dependencies:
                        description: Dependencies covers the outputs that it takes
                          from other Workspaces.
                        type: string
                      optional:
                        description: Optional lists the optional references that had
                          their source.
                        items:
                          description: OptionalSource is an optional reference whose
                            source exists.
                          properties:
                            key:
                              description: Key is set when the key is known to count.
                              type: string
                            kind:
                              description: Kind is Secret or ConfigMap.
                              type: string
                            name:
                              description: Name is the object's name.
                              type: string
                            uid:
                              description: UID tells the object from a later one of
                                the same name.
                              type: string
                          required:
                          - kind
                          - name
                          - uid
                          type: object
                        type: array
                      ref:
                        description: Ref covers the repository and the target revision.
                        type: string
                      sources:
                        description: Sources lists the Secrets and ConfigMaps that
                          the run reads.
                        items:
                          description: SourceVersion is one version of a Secret or
                            a ConfigMap.
                          properties:
                            kind:
                              description: Kind is Secret or ConfigMap.
                              type: string
                            name:
                              description: Name is the object's name.
                              type: string
                            version:
                              description: Version is the object's resourceVersion.
                              type: string
                          required:
                          - kind
                          - name
                          - version
                          type: object
                        type: array
                      variables:
                        description: Variables covers the effective variables and
                          the versions of their sources.
                        type: string
                    required:
                    - configuration
                    type: object
                  kind:
                    description: Kind is Reconcile, Destroy or Operation.
                    type: string
                  newerCommit:
                    description: NewerCommit is the latest commit that was compared
                      with the saved plan.
                    properties:
                      author:
                        description: Author is its author's name.
                        type: string
                      effect:
                        description: Effect is Unrelated, Reverts or Changes. It is
                          empty until git has been asked.
                        type: string
                      id:
                        description: ID is the commit's full ID.
                        type: string
                      subject:
                        description: Subject is the first line of its message.
                        type: string
                    required:
                    - id
                    type: object
                  number:
                    description: Number counts the Workspace's runs.
                    format: int64
                    type: integer
                  operation:
                    description: Operation is what a run of that kind carries out.
                    properties:
                      description:
                        description: Description says what it does, once its plan
                          has masked that.
                        type: string
                      name:
                        description: Name is the Operation's.
                        type: string
                      spec:
                        description: |-
                          Spec is a copy. It has requestedBy only if the API server vouched for the name, and the state of a Rollback.
                          In a Workspace's status it lacks the addresses' keys and an import's ID.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      uid:
                        description: UID tells it from another of that name.
                        type: string
                    required:
                    - name
                    - spec
                    - uid
                    type: object
                  ordered:
                    description: Ordered is true when a Rollout's earlier steps had
                      applied these inputs as the run started.
                    type: boolean
                  outcome:
                    description: Outcome is set once the run has ended.
                    properties:
                      endTime:
                        description: EndTime is when the run ended.
                        format: date-time
                        type: string
                      message:
                        description: Message explains the reason.
                        type: string
                      reason:
                        description: Reason is the cause in one word.
                        type: string
                      result:
                        description: Result is Applied, NoChanges, Observed, Failed,
                          Denied, Rejected or Discarded.
                        type: string
                      reviewed:
                        description: Reviewed is true when a person approved or rejected
                          the plan.
                        type: boolean
                      reviewer:
                        description: Reviewer is that person, when the API server
                          vouches for the name.
                        type: string
                    type: object
                  overriddenBy:
                    description: OverriddenBy is who let the run through the freezes.
                    type: string
                  planDigest:
                    description: PlanDigest identifies the saved plan.
                    type: string
                  policy:
                    description: Policy is the limit on this run's changes.
                    enum:
                    - observe
                    - observe-only
                    - create-only
                    - apply
                    - create-update-only
                    - full-control
                    type: string
                  probe:
                    description: Probe is set for a drift check that began as one.
                    properties:
                      basisRunID:
                        description: BasisRunID identifies the run that it repeats.
                        type: string
                      finding:
                        description: Finding says why the check went on as a real
                          run.
                        type: string
                    required:
                    - basisRunID
                    type: object
                  requests:
                    description: Requests are the one-shot annotations that the run
                      answers.
                    properties:
                      acceptState:
                        description: AcceptState is the value of accept-state.
                        type: string
                      reconcile:
                        description: Reconcile is the value of reconcile-request.
                        type: string
                      restoreState:
                        description: RestoreState is the value of restore-state.
                        type: string
                      unlock:
                        description: Unlock is the value of unlock.
                        type: string
                    type: object
                  retryTime:
                    description: RetryTime is when a failed run is tried again. It
                      is absent while the state is on hold.
                    format: date-time
                    type: string
                  stage:
                    description: Stage is Planning, Planned, Applying or Ended.
                    type: string
                  startTime:
                    description: StartTime is when the run started. Its plan read
                      nothing before then.
                    format: date-time
                    type: string
                  takesOver:
                    description: TakesOver is true when another Workspace was the
                      last to apply to the state.
                    type: boolean
                  tree:
                    description: Tree is a digest of all the planned commit's files.
                    type: string
                  unmerged:
                    description: Unmerged is what the run plans while the Workspace
                      follows a pull request.
                    properties:
                      baseCommit:
                        description: BaseCommit is that base.
                        type: string
                      baseWatch:
                        description: BaseWatch is what the Workspace reads, as it
                          is in that base. Later pushes are compared with it.
                        properties:
                          contentDigest:
                            description: ContentDigest leaves out the paths that stand
                              only for names. It is set when there are any.
                            type: string
                          digest:
                            description: Digest covers the git objects at those paths.
                            type: string
                          paths:
                            description: Paths are files and folders, from the repository's
                              root. A slash at the end means only the names in a folder.
                            items:
                              type: string
                            type: array
                        required:
                        - digest
                        - paths
                        type: object
                      command:
                        description: Command is the ID of the comment that asked for
                          the apply.
                        format: int64
                        type: integer
                      commit:
                        description: Commit is its head. Without files, it is the
                          commit of the base that was last applied.
                        type: string
                      files:
                        description: Files are the head merged onto its base. They
                          are kept in the cluster, since the branch may be rewritten.
                        properties:
                          chunks:
                            description: Chunks counts the Secrets or ConfigMaps.
                            format: int32
                            maximum: 512
                            minimum: 0
                            type: integer
                          digest:
                            description: Digest is the SHA-256 of the compressed bytes,
                              in hex.
                            type: string
                          name:
                            description: Name is the object's key in S3. Otherwise
                              the chunks are the objects <name>-0, <name>-1 and so
                              on.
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
                      url:
                        description: URL is the pull request's page.
                        type: string
                    required:
                    - commit
                    - url
                    type: object
                  unrelatedCommit:
                    description: |-
                      UnrelatedCommit is the one before it, if that left the plan's files alone. The detected-revision annotation
                      is written after the status, and holds it until then.
                    type: string
                  warnings:
                    description: Warnings are the run's faults that did not stop it.
                    items:
                      type: string
                    type: array
                  wasFrozen:
                    description: WasFrozen is true once a freeze has held the plan.
                      It then applies only if it is still current.
                    type: boolean
                  watch:
                    description: Watch says which paths the plan depends on.
                    properties:
                      contentDigest:
                        description: ContentDigest leaves out the paths that stand
                          only for names. It is set when there are any.
                        type: string
                      digest:
                        description: Digest covers the git objects at those paths.
                        type: string
                      paths:
                        description: Paths are files and folders, from the repository's
                          root. A slash at the end means only the names in a folder.
                        items:
                          type: string
                        type: array
                    required:
                    - digest
                    - paths
                    type: object
                required:
                - inputs
                - number
                - stage
                type: object
              schedule:
                description: Schedule describes the drift schedule that nextReconcileTime
                  follows.
                type: string
              secrets:
                description: Secrets is the evidence of which values the infrastructure
                  holds, from the latest run that made a plan.
                items:
                  description: SecretEvidence is what a run found out about one key
                    of a Secret. Nothing in it is derived from a value.
                  properties:
                    confirmed:
                      description: Confirmed is true once a person has answered for
                        an unconfirmed rotation.
                      type: boolean
                    key:
                      description: Key is empty for a Secret that no module is given,
                        such as a repository's.
                      type: string
                    moreResources:
                      description: MoreResources counts the rest.
                      format: int32
                      type: integer
                    outputDigest:
                      description: OutputDigest stands in for the version, when the
                        run took the key as another Workspace's output.
                      type: string
                    outputs:
                      description: Outputs may pass the value on to other Workspaces.
                      items:
                        type: string
                      type: array
                    resources:
                      description: Resources are the first masked addresses that hold
                        an old value, or may.
                      items:
                        type: string
                      type: array
                    retired:
                      description: Retired is true when the Workspace is no longer
                        given the key, and may still hold its value.
                      type: boolean
                    rotation:
                      description: Rotation is the number that rises when the key's
                        value changes.
                      format: int64
                      type: integer
                    secret:
                      description: Secret is the Secret's name.
                      type: string
                    unused:
                      description: Unused is true when the key only fills a variable
                        that the module does not declare, so no rotation concerns
                        it.
                      type: boolean
                    verdict:
                      description: Verdict is current, old, unconfirmed or unknown.
                      type: string
                    version:
                      description: Version is the Secret's resourceVersion, when the
                        run had it as a source.
                      type: string
                  required:
                  - secret
                  - verdict
                  type: object
                type: array
              state:
                description: State describes the state as the last run saw it.
                properties:
                  backend:
                    description: Backend is the backend's type, or "default".
                    maxLength: 63
                    type: string
                  encryptedFor:
                    description: EncryptedFor is a hash of the inputs with which an
                      encrypted state was last written.
                    type: string
                  lineage:
                    description: Lineage is a hash of the state's lineage. It is empty
                      when there is no state.
                    pattern: ^[0-9a-f]{16}$
                    type: string
                  place:
                    description: Place is a hash of where in that backend the state
                      is. One Workspace at a time may own a place.
                    pattern: ^[0-9a-f]{16}$
                    type: string
                  resources:
                    description: Resources counts managed resource instances.
                    format: int32
                    type: integer
                  serial:
                    description: Serial is the engine's count of the state's changes.
                    format: int64
                    type: integer
                type: object
              stateReads:
                description: StateReads are the states that the latest plan read with
                  terraform_remote_state.
                items:
                  description: StateRead is a state that a module reads with terraform_remote_state.
                  properties:
                    outputs:
                      description: Outputs are the names that the module reads from
                        it, in order, or * for all.
                      items:
                        maxLength: 253
                        type: string
                      maxItems: 64
                      type: array
                    place:
                      description: Place is that of the state, as its own Workspace's
                        status has it.
                      pattern: ^[0-9a-f]{16}$
                      type: string
                    seen:
                      description: Seen is a fingerprint of those outputs, as their
                        Workspace last published them. Only a Workspace's status has
                        it.
                      type: string
                  required:
                  - place
                  type: object
                maxItems: 256
                type: array
              stateReadsChange:
                description: StateReadsChange identifies the latest change in what
                  it reads from them.
                type: string
              warnings:
                description: Warnings are faults that do not stop runs, such as an
                  unreadable annotation.
                items:
                  type: string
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
    selectableFields:
    - jsonPath: .spec.projectRef.name
    - jsonPath: .status.reason
    - jsonPath: .status.due
    - jsonPath: .status.state.lineage
    served: true
    storage: true
    subresources:
      status: {}

---
# magosproject.io_workspacesets.yaml
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: workspacesets.magosproject.io
spec:
  group: magosproject.io
  names:
    categories:
    - magos
    kind: WorkspaceSet
    listKind: WorkspaceSetList
    plural: workspacesets
    shortNames:
    - wss
    singular: workspaceset
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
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
          WorkspaceSet follows a repository, and keeps a Workspace for each root module and Terragrunt unit in it.
          It never destroys anything, and deleting it leaves those Workspaces as they are.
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
            description: Spec says where to look, and how the Workspaces run.
            properties:
              allowEmpty:
                description: AllowEmpty lets a repository with no roots remove every
                  Workspace. Without it such a repository removes none.
                type: boolean
              exclude:
                description: Exclude are patterns of folders to leave out.
                items:
                  maxLength: 256
                  type: string
                maxItems: 64
                type: array
              overrides:
                description: Overrides give some roots settings or named workspaces
                  of their own. A later one wins.
                items:
                  description: RootOverride is what some of a set's roots have of
                    their own.
                  properties:
                    paths:
                      description: Paths are patterns of the folders in or under which
                        it applies.
                      items:
                        maxLength: 256
                        minLength: 1
                        type: string
                      maxItems: 512
                      minItems: 1
                      type: array
                    roots:
                      description: |-
                        Roots are single roots to which the template applies, besides those of paths. Each is the exact value of a
                        member's annotation set.magosproject.io/root.
                      items:
                        maxLength: 1024
                        minLength: 1
                        type: string
                      maxItems: 512
                      minItems: 1
                      type: array
                    template:
                      description: Template is laid over the set's. If this override
                        names workspaces, it is only for those.
                      properties:
                        metadata:
                          description: Metadata is added to the template's.
                          properties:
                            annotations:
                              additionalProperties:
                                type: string
                              description: Annotations are put on every Workspace.
                              type: object
                            labels:
                              additionalProperties:
                                type: string
                              description: Labels are put on every Workspace.
                              type: object
                          type: object
                        spec:
                          description: 'Spec is merged into the template''s: an object
                            key by key, while a list replaces the template''s list.'
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                    workspaces:
                      description: |-
                        Workspaces are named workspaces of those roots. Without a template, each gets a Workspace, and the default one
                        only if it is listed. With a template, they only select among the roots that there are.
                      items:
                        maxLength: 90
                        pattern: ^[A-Za-z0-9_][A-Za-z0-9._-]*$
                        type: string
                      maxItems: 256
                      minItems: 1
                      type: array
                  type: object
                  x-kubernetes-validations:
                  - message: set template, workspaces or both
                    rule: has(self.template) || has(self.workspaces)
                  - message: set paths or roots
                    rule: has(self.paths) || has(self.roots)
                  - message: roots needs a template
                    rule: '!has(self.roots) || has(self.template)'
                maxItems: 256
                type: array
              paths:
                description: |-
                  Paths are patterns, such as envs/* or **/prod, of the folders in or under which roots are taken. The default is
                  the whole repository.
                items:
                  maxLength: 256
                  type: string
                maxItems: 64
                type: array
              repoURL:
                description: RepoURL is the git repository's HTTPS or SSH address.
                maxLength: 2048
                minLength: 1
                type: string
              suspend:
                description: Suspend stops following the repository. The Workspaces
                  stay, and keep running.
                type: boolean
              targetRevision:
                description: TargetRevision is a branch, a tag or a commit.
                maxLength: 255
                minLength: 1
                type: string
              template:
                description: Template is what every Workspace starts from.
                properties:
                  metadata:
                    description: Metadata is put on every Workspace.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations are put on every Workspace.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels are put on every Workspace.
                        type: object
                    type: object
                  spec:
                    description: |-
                      Spec is a Workspace's, but that policy defaults to observe. The engine and the versions count where the
                      repository names none.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                required:
                - spec
                type: object
            required:
            - repoURL
            - targetRevision
            - template
            type: object
          status:
            description: Status says what was found.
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

# End of the copy.
