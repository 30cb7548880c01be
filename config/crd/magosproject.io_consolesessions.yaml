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
