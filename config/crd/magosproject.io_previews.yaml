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
