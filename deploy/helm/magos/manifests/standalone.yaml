# Code generated from deploy/standalone by `make generate`. DO NOT EDIT.
---
# console.yaml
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

---
# serve.yaml
# Both replicas are active. Conditional writes keep them from doing anything twice.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: magos
  namespace: magos-system
spec:
  replicas: 2
  selector:
    matchLabels: &pods
      app.kubernetes.io/name: magos
      app.kubernetes.io/component: serve
  template:
    metadata:
      labels: *pods
    spec:
      serviceAccountName: magos-serve
      enableServiceLinks: false
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: *pods
      containers:
        - name: magos
          image: dev.local/magos/magos:dev
          args: [serve, "--webhook-addr=:8080", "--metrics-addr=:9090"]
          envFrom:
            - configMapRef:
                name: magos-settings
          ports:
            - {name: webhook, containerPort: 8080}
            - {name: metrics, containerPort: 9090}
          readinessProbe:
            httpGet:
              port: webhook
              path: /healthz
              # The drainer would answer the kubelet's own User-Agent before the watches are open.
              httpHeaders: [{name: User-Agent, value: readiness}]
            periodSeconds: 5
          lifecycle:
            # Time for the Service to stop sending pushes here.
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: 50m, memory: 128Mi, ephemeral-storage: 2Gi}
            limits: {memory: 1Gi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: fetches, mountPath: /tmp}
      volumes:
        - {name: fetches, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: magos-webhook
  namespace: magos-system
spec:
  selector:
    app.kubernetes.io/name: magos
    app.kubernetes.io/component: serve
  ports:
    - {name: http, port: 80, targetPort: webhook}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: magos
  namespace: magos-system
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: magos
      app.kubernetes.io/component: serve
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: serve
  namespace: magos-system
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: magos
      app.kubernetes.io/component: serve
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: webhook
    # The gauges name every namespace and Project, which is not for tenants' pods to read.
    - from:
        - namespaceSelector:
            matchLabels: {magosproject.io/metrics: "true"}
      ports:
        - port: metrics

# End of the copy.
