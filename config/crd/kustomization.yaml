apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - magosproject.io_claimsources.yaml
  - magosproject.io_consolesessions.yaml
  - magosproject.io_freezes.yaml
  - magosproject.io_histories.yaml
  - magosproject.io_notifiers.yaml
  - magosproject.io_operations.yaml
  - magosproject.io_previews.yaml
  - magosproject.io_projects.yaml
  - magosproject.io_providerconfigs.yaml
  - magosproject.io_pullrequests.yaml
  - magosproject.io_rollouts.yaml
  - magosproject.io_runs.yaml
  - magosproject.io_variablesets.yaml
  - magosproject.io_workspaces.yaml
  - magosproject.io_workspacesets.yaml
