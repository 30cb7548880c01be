apiVersion: v1
kind: Namespace
metadata:
  name: demo
---
apiVersion: magosproject.io/v1alpha1
kind: Project
metadata: {name: demo, namespace: demo}
spec:
  description: What magos demo makes
  pullRequests: {}
---
apiVersion: v1
kind: Secret
metadata: {name: magos-webhook, namespace: demo}
stringData:
  token: "{{ .WebhookToken }}"
