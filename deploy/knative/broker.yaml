apiVersion: eventing.knative.dev/v1
kind: Broker
metadata:
  name: magos
  namespace: magos-system
  annotations:
    eventing.knative.dev/broker.class: MTChannelBasedBroker
    # Without it the sender waits for every subscriber, so one failing event stalls a whole watch.
    messaging.knative.dev/async-handler: "true"
spec:
  # For the Triggers that users add. Ours have their own.
  delivery:
    retry: 8
    backoffPolicy: exponential
    backoffDelay: PT0.5S
    deadLetterSink:
      ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: deadletter}
