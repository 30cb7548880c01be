{{- $monitoring := .Values.monitoring }}
{{- $labels := merge (dict "app.kubernetes.io/part-of" "magos") $monitoring.labels }}
{{- if $monitoring.rules }}
{{- $rules := .Files.Get "monitoring/alerts.yaml" | fromYaml }}
{{- range $rules.groups }}
  {{- range .rules }}
    {{- $section := last (splitList "#" .annotations.runbook_url) }}
    {{- $_ := set .annotations "runbook_url" (printf "%s#%s" $monitoring.runbookURL $section) }}
  {{- end }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: magos
  namespace: magos-system
  labels: {{ toJson $labels }}
spec:
{{ toYaml $rules | indent 2 }}
{{- end }}
{{- if $monitoring.podMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: magos
  namespace: magos-system
  labels: {{ toJson $labels }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: magos
      app.kubernetes.io/component: serve
  podMetricsEndpoints:
    # A gauge's namespace is its Workspaces', and not the pod's.
    - {port: metrics, honorLabels: true}
{{- end }}
{{- if $monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: magos-dashboard
  namespace: magos-system
  labels: {{ toJson (merge (dict) $labels (dict "grafana_dashboard" "1")) }}
data:
  magos.json: {{ .Files.Get "monitoring/dashboard.json" | toJson }}
{{- end }}
