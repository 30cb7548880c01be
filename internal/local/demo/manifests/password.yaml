apiVersion: v1
kind: Secret
metadata: {name: app-password, namespace: demo}
stringData:
  password: "{{ .Password }}"
