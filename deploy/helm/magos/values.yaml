# knative needs Knative Serving and Eventing. standalone needs Kubernetes alone.
install: knative

image:
  # Where make images pushed to.
  registry: dev.local/magos
  # Empty means the chart's appVersion.
  tag: ""
  # Names of Secrets in magos-system, for the functions and the Jobs that make tool packages.
  # Runner pods take theirs from their Workspace or its ServiceAccount.
  pullSecrets: []

# An image repository that the nodes can pull from, such as registry.example.com/magos/tools. It gets a package of each
# provider and engine, so that runners need not download them. Empty means that every pod downloads its own.
toolRegistry: ""

# Variables of docs/reference/settings.md, such as MAGOS_MAX_RUNNERS: 50. That one is 20 unless it is set here.
# MAGOS_SYSTEM_NAMESPACE is fixed, and MAGOS_NAMESPACE_SELECTOR follows from namespaceSelector.
settings: {}

# Settings for every Workspace, written as a Project's defaults are: serviceAccountName, plan, apply, pod and sync.
defaults: {}

# For the functions and the runners. The API server, Services and the clouds' metadata addresses are reached directly.
proxy: {url: "", noProxy: []}

# PEM certificates that the functions and the runners trust beside the public ones: --set-file caBundle=ca.pem
caBundle: ""

# Merged over the shipped requests and limits. The key is all, serve, console, or a function's name.
resources: {}

# For the product's own pods, and not for runners. Knative accepts each only with its feature flag.
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""

# Labels that a namespace must have to be acted in. Empty means every namespace.
namespaceSelector: {}

# Groups of people who see a Freeze of the whole install before it holds one of their plans.
freezeReaders: []

# Keeps events in Kafka. It needs Knative's Kafka Broker, set up in this ConfigMap.
kafka:
  enabled: false
  configMap: {namespace: knative-eventing, name: kafka-broker-config}

# A host makes an Ingress or, on Knative, a DomainMapping. tlsSecret names a Secret in magos-system.
webhook:
  ingress: {host: "", tlsSecret: "", className: "", annotations: {}}
console:
  ingress: {host: "", tlsSecret: "", className: "", annotations: {}}
  # A client secret goes in the Secret magos-console, under MAGOS_CONSOLE_OIDC_CLIENT_SECRET.
  oidc: {issuer: "", clientID: "", scopes: []}

# For on-call. docs/reference/observability.md says how the gauges reach Prometheus in each install.
monitoring:
  # A PrometheusRule, and for the standalone install a PodMonitor. Both need the Prometheus Operator's kinds.
  rules: false
  podMonitor: false
  # A ConfigMap that Grafana's sidecar finds by the label grafana_dashboard.
  dashboard: false
  # For all three, such as the labels that your Prometheus selects by.
  labels: {}
  # Where the alerts link to.
  runbookURL: https://github.com/magos-serverless/magos/blob/main/docs/guides/runbook.md

# Adds the ValidatingPolicy kind. Leave it off where Kyverno is installed, which must then be 1.17 or later.
policyCRD: false
