# Functions are reached only through Knative's activator and its networking layer.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: functions
  namespace: magos-system
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: magos
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchExpressions:
              - key: kubernetes.io/metadata.name
                operator: In
                values: [knative-serving, knative-serving-ingress, kourier-system, istio-system, contour-external, contour-internal]
---
# The function that faces the internet needs only DNS, the API server, the Broker and a collector.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: webhook
  namespace: magos-system
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: magos
      app.kubernetes.io/component: webhook
  policyTypes: [Egress]
  egress:
    - ports:
        - {protocol: UDP, port: 53}
        - {protocol: TCP, port: 53}
        - {protocol: TCP, port: 443}
        - {protocol: TCP, port: 6443}
        - {protocol: TCP, port: 8443}
        - {protocol: TCP, port: 4318}
    - to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: knative-eventing
    # OpenShift's DNS pods listen on 5353, and a policy sees the pod's port, not the Service's.
    - to:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: openshift-dns
      ports:
        - {protocol: UDP, port: 5353}
        - {protocol: TCP, port: 5353}
