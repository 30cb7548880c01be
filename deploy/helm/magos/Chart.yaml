apiVersion: v2
name: magos
description: A Terraform and OpenTofu reconciler with no resident controller
# make dist sets both versions from TAG.
version: 0.0.0-dev
appVersion: dev
# The CRDs have selectable fields.
kubeVersion: ">=1.31.0-0"
