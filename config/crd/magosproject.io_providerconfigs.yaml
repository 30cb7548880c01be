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
