apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: empty
  namespace: default
spec:
  template:
    spec:
      containers:
        - image: dev.local/node/empty:dev
