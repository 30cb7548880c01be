# A Workspace whose plans wait in Planned. Its status message says how to approve one.
apiVersion: magosproject.io/v1alpha1
kind: Workspace
metadata:
  name: reviewed
spec:
  projectRef:
    name: samples
  terraform:
    engine: opentofu
    version: 1.11.5
  autoApply: false
  source:
    inline:
      files:
        main.tf: |
          resource "terraform_data" "database" {
            input = "10GB"
          }
