apiVersion: apps/v1
kind: Deployment
metadata:
  name: magos-console
  namespace: magos-system
spec:
  selector:
    matchLabels: &pods
      app.kubernetes.io/name: magos
      app.kubernetes.io/component: console
  template:
    metadata:
      labels: *pods
    spec:
      serviceAccountName: magos-console
      enableServiceLinks: false
      containers:
        - name: console
          image: dev.local/magos/console:dev
          envFrom:
            - configMapRef:
                name: magos-settings
            - secretRef: {name: magos-console, optional: true}
          ports:
            - {name: http, containerPort: 8080}
          readinessProbe:
            httpGet: {port: http, path: /login}
          resources:
            requests: {cpu: 25m, memory: 64Mi}
            limits: {memory: 1Gi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
---
apiVersion: v1
kind: Service
metadata:
  name: magos-console
  namespace: magos-system
spec:
  selector:
    app.kubernetes.io/name: magos
    app.kubernetes.io/component: console
  ports:
    - {name: http, port: 80, targetPort: http}
