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
