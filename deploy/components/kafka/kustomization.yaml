# Keeps events in Kafka. It needs Knative's Kafka Broker, set up in the ConfigMap that is named below.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: magos-settings
    namespace: magos-system
    behavior: merge
    literals:
      - K_SINK=http://kafka-broker-ingress.knative-eventing.svc.cluster.local/magos-system/magos-kafka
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
# Knative lets nobody change a Broker's class or a Trigger's Broker, so these have names of their own.
transformers:
  - |
    apiVersion: builtin
    kind: SuffixTransformer
    metadata: {name: kafka}
    suffix: -kafka
    fieldSpecs:
      - {kind: Broker, path: metadata/name}
      - {kind: Trigger, path: metadata/name}
      - {kind: Trigger, path: spec/broker}
      - {kind: ApiServerSource, path: spec/sink/ref/name}
      - {kind: PingSource, path: spec/sink/ref/name}
