{{- /* magos.settings is the data of the ConfigMap: what follows from the other values, and then the user's own. */}}
{{- define "magos.settings" }}
  {{- $all := dict "MAGOS_RUNNER_IMAGE" (include "magos.image" (list . "runner")) "MAGOS_TOOL_DIR" "/opt/magos/tools" "MAGOS_MAX_RUNNERS" "20" }}
  {{- if eq .Values.install "knative" }}
    {{- $ingress := ternary "kafka-broker-ingress" "broker-ingress" .Values.kafka.enabled }}
    {{- $_ := set $all "K_SINK" (printf "http://%s.knative-eventing.svc.cluster.local/magos-system/magos%s" $ingress (include "magos.brokerSuffix" .)) }}
  {{- end }}
  {{- with .Values.toolRegistry }}{{ $_ := set $all "MAGOS_TOOL_REGISTRY" . }}{{ end }}
  {{- with .Values.defaults }}{{ $_ := set $all "MAGOS_DEFAULTS" (toJson .) }}{{ end }}
  {{- with .Values.proxy.url }}{{ $_ := set $all "MAGOS_PROXY_URL" . }}{{ end }}
  {{- with .Values.proxy.noProxy }}{{ $_ := set $all "MAGOS_NO_PROXY" (join "," .) }}{{ end }}
  {{- with .Values.caBundle }}{{ $_ := set $all "MAGOS_CA_BUNDLE" . }}{{ end }}
  {{- $labels := list }}
  {{- range $key, $value := .Values.namespaceSelector }}{{ $labels = append $labels (printf "%s=%s" $key $value) }}{{ end }}
  {{- with $labels }}{{ $_ := set $all "MAGOS_NAMESPACE_SELECTOR" (join "," .) }}{{ end }}
  {{- if .Capabilities.APIVersions.Has "security.openshift.io/v1" }}
    {{- $_ := set $all "MAGOS_CLUSTER_ASSIGNS_USERS" "true" }}
  {{- end }}
  {{- with .Values.console.ingress.host }}{{ $_ := set $all "MAGOS_CONSOLE_URL" (print "https://" .) }}{{ end }}
  {{- with .Values.console.oidc }}
    {{- with .issuer }}{{ $_ := set $all "MAGOS_CONSOLE_OIDC_ISSUER" . }}{{ end }}
    {{- with .clientID }}{{ $_ := set $all "MAGOS_CONSOLE_OIDC_CLIENT_ID" . }}{{ end }}
    {{- with .scopes }}{{ $_ := set $all "MAGOS_CONSOLE_OIDC_SCOPES" (join "," .) }}{{ end }}
  {{- end }}
  {{- range $name, $value := .Values.settings }}
    {{- /* toString would write a large number with an exponent. */}}
    {{- $_ := set $all $name (ternary $value (toJson $value) (kindIs "string" $value)) }}
  {{- end }}
  {{- toYaml $all }}
{{- end }}

{{- /* magos.checkValues refuses what the schema cannot. */}}
{{- define "magos.checkValues" }}
  {{- if ne .Release.Namespace "magos-system" }}
    {{- fail "the roles and admission policies name the namespace magos-system: pass --namespace magos-system" }}
  {{- end }}
  {{- range $version := list "v1alpha1" "v1beta1" }}
    {{- if and $.Values.policyCRD ($.Capabilities.APIVersions.Has (print "policies.kyverno.io/" $version)) }}
      {{- fail "policyCRD would replace the CRD of this cluster's Kyverno: turn it off, and use Kyverno 1.17 or later" }}
    {{- end }}
  {{- end }}
  {{- if and .Values.kafka.enabled (ne .Values.install "knative") }}
    {{- fail "the standalone install has no Broker: turn kafka.enabled off, or set install to knative" }}
  {{- end }}
  {{- if and .Values.monitoring.podMonitor (eq .Values.install "knative") }}
    {{- fail "functions at zero cannot be scraped: turn monitoring.podMonitor off, and set settings.OTEL_EXPORTER_OTLP_ENDPOINT" }}
  {{- end }}
  {{- with .Values.console }}
    {{- if and (or .oidc.issuer .oidc.clientID) (not (and .oidc.issuer .oidc.clientID (or .ingress.host $.Values.settings.MAGOS_CONSOLE_URL))) }}
      {{- fail "OIDC needs console.oidc.issuer, console.oidc.clientID, and console.ingress.host or settings.MAGOS_CONSOLE_URL" }}
    {{- end }}
  {{- end }}
{{- end }}
