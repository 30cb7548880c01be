apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: empty
spec:
  template:
    spec:
      containers:
        - image: dev.local/node/empty:dev
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
