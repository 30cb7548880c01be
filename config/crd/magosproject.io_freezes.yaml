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
