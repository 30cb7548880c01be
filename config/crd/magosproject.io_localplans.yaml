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
