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
