# Keeps events in Kafka. It needs Knative's Kafka Broker, set up in the ConfigMap that is named below.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: magos-settings
    namespace: magos-system
    behavior: merge
    literals:
      - K_SINK=http://kafka-broker-ingress.knative-eventing.svc.cluster.local/magos-system/magos
patches:
  - patch: |
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      metadata:
        name: magos
        namespace: magos-system
        annotations:
          eventing.knative.dev/broker.class: Kafka
          messaging.knative.dev/async-handler: null
      spec:
        config: {apiVersion: v1, kind: ConfigMap, namespace: knative-eventing, name: kafka-broker-config}
