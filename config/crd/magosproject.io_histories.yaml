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
