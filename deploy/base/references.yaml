# Lets `images` in an overlay rename the runner's image too.
images:
  - kind: ConfigMap
    path: data/MAGOS_RUNNER_IMAGE
# The settings' name ends in a hash, so that changing one makes new revisions.
nameReference:
  - kind: ConfigMap
    fieldSpecs:
      - group: serving.knative.dev
        kind: Service
        path: spec/template/spec/containers/envFrom/configMapRef/name
