---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: inventories.magosproject.io
spec:
  group: magosproject.io
  names:
    kind: Inventory
    listKind: InventoryList
    plural: inventories
    singular: inventory
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .resources.count
      name: Resources
      type: integer
    - jsonPath: .drift.count
      name: Drifted
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Inventory lists what the Workspace of the same name manages and uses, and what of that has drifted. The Workspace's
          runners write it, and it holds no sensitive value.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          components:
            description: Components are those of the latest run that applied, or had
              nothing to apply.
            items:
              description: Component is one version of a provider, a module or an
                engine.
              properties:
                kind:
                  description: Kind is provider, module or engine.
                  maxLength: 16
                  type: string
                name:
                  description: Name is a provider's or a module's address, or terraform,
                    opentofu or terragrunt.
                  maxLength: 300
                  type: string
                version:
                  description: Version is a release or a git ref. A module may have
                    none.
                  maxLength: 100
                  type: string
              required:
              - kind
              - name
              type: object
            maxItems: 250
            type: array
          drift:
            description: Drift is the resources that were changed outside the engine,
              masked as a readable plan is.
            properties:
              count:
                description: Count is how many items there are, those that did not
                  fit included.
                format: int32
                type: integer
              data:
                description: Data is gzipped.
                format: byte
                type: string
              omitted:
                description: Omitted counts those that did not fit.
                format: int32
                type: integer
            type: object
            x-kubernetes-map-type: atomic
          hasDrift:
            description: HasDrift is true when there are any.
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
          omittedComponents:
            description: OmittedComponents counts those past the limit.
            format: int32
            type: integer
          resources:
            description: Resources are the identifiers of the state's managed instances.
            properties:
              count:
                description: Count is how many items there are, those that did not
                  fit included.
                format: int32
                type: integer
              data:
                description: Data is gzipped.
                format: byte
                type: string
              omitted:
                description: Omitted counts those that did not fit.
                format: int32
                type: integer
            type: object
            x-kubernetes-map-type: atomic
          workspaceUID:
            description: WorkspaceUID tells the Workspace from an earlier one of its
              name.
            type: string
        required:
        - workspaceUID
        type: object
    selectableFields:
    - jsonPath: .hasDrift
    served: true
    storage: true
    subresources: {}
