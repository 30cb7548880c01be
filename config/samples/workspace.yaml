# The least that runs: a Project, and a Workspace whose module is written in place.
apiVersion: magosproject.io/v1alpha1
kind: Project
metadata:
  name: samples
spec:
  description: The samples
---
apiVersion: magosproject.io/v1alpha1
kind: Workspace
metadata:
  name: hello
spec:
  projectRef:
    name: samples
  terraform:
    engine: opentofu
    version: 1.11.5
  source:
    # For a module in git, write repoURL, targetRevision and path in place of inline.
    inline:
      files:
        main.tf: |
          variable "name" {
            type = string
          }

          resource "terraform_data" "greeting" {
            input = "Hello, ${var.name}"
          }

          output "greeting" {
            value = terraform_data.greeting.output
          }
  values:
    name: world
