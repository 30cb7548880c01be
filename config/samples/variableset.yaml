# A Workspace that takes its variables from a VariableSet. Editing the ConfigMap starts a run.
apiVersion: v1
kind: ConfigMap
metadata:
  name: platform-defaults
data:
  region: eu-west-1
---
apiVersion: magosproject.io/v1alpha1
kind: VariableSet
metadata:
  name: platform
spec:
  variables:
    - name: stage
      value: dev
    - name: region
      valueFrom:
        configMapKeyRef:
          name: platform-defaults
          key: region
---
apiVersion: magosproject.io/v1alpha1
kind: Workspace
metadata:
  name: regional
spec:
  projectRef:
    name: samples
  terraform:
    engine: opentofu
    version: 1.11.5
  variableSetRef:
    - name: platform
  source:
    inline:
      files:
        main.tf: |
          variable "stage" {}
          variable "region" {}

          output "name" {
            value = "${var.stage}-${var.region}"
          }
