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
