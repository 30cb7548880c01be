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
