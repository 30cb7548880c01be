{{- /* magos.adapt changes one shipped object in place, as the values ask. */}}
{{- define "magos.adapt" }}
  {{- $object := .object }}
  {{- $values := .top.Values }}
  {{- /* Deleting a CRD deletes every object of its kind. A Job that is still running needs the other two. */}}
  {{- if or (eq $object.kind "CustomResourceDefinition") (has $object.metadata.name (list "magos-state-backend" "magos-runs")) }}
    {{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Delete=false,Prune=false" }}
    {{- $_ := merge $object.metadata (dict "annotations" $keep) }}
  {{- else if eq $object.kind "ApiServerSource" }}
    {{- $_ := set $object.spec "namespaceSelector" (dict "matchLabels" $values.namespaceSelector) }}
  {{- else if and (eq $object.kind "Broker") $values.kafka.enabled }}
    {{- $_ := set $object.metadata "annotations" (dict "eventing.knative.dev/broker.class" "Kafka") }}
    {{- $_ := set $object.spec "config" (merge (dict "apiVersion" "v1" "kind" "ConfigMap") $values.kafka.configMap) }}
  {{- else if and (eq $object.kind "RoleBinding") (eq $object.metadata.name "magos-see-freezes") }}
    {{- range $values.freezeReaders }}
      {{- $_ := set $object "subjects" (append $object.subjects (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "Group" "name" .)) }}
    {{- end }}
  {{- else if and (eq $object.kind "ServiceAccount") (eq $object.metadata.name "magos-packages") }}
    {{- /* The functions create this account's pods, which run the runner's image. */}}
    {{- range $values.image.pullSecrets }}
      {{- $_ := set $object "imagePullSecrets" (append ($object.imagePullSecrets | default list) (dict "name" .)) }}
    {{- end }}
  {{- else if dig "spec" "template" "" $object }}
    {{- include "magos.adaptPods" . }}
  {{- end }}
  {{- $suffix := include "magos.brokerSuffix" .top }}
  {{- if has $object.kind (list "Broker" "Trigger") }}
    {{- $_ := set $object.metadata "name" (print $object.metadata.name $suffix) }}
  {{- end }}
  {{- if eq $object.kind "Trigger" }}
    {{- $_ := set $object.spec "broker" (print $object.spec.broker $suffix) }}
  {{- else if has $object.kind (list "ApiServerSource" "PingSource") }}
    {{- $_ := set $object.spec.sink.ref "name" (print $object.spec.sink.ref.name $suffix) }}
  {{- end }}
{{- end }}

{{- /* Knative lets nobody change a Broker's class or config, or a Trigger's Broker. Under other names they are replaced. */}}
{{- define "magos.brokerSuffix" }}
  {{- if .Values.kafka.enabled }}
    {{- $config := printf "%s/%s" .Values.kafka.configMap.namespace .Values.kafka.configMap.name }}
    {{- print "-kafka" }}
    {{- if ne $config "knative-eventing/kafka-broker-config" }}{{ print "-" (sha256sum $config | trunc 6) }}{{ end }}
  {{- end }}
{{- end }}

{{- define "magos.adaptPods" }}
  {{- $values := .top.Values }}
  {{- $template := .object.spec.template }}
  {{- /* Other settings make new pods. */}}
  {{- $_ := merge $template.metadata (dict "annotations" (dict "magosproject.io/settings" (sha256sum .settings))) }}
  {{- range $field := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
    {{- with get $values $field }}{{ $_ := set $template.spec $field . }}{{ end }}
  {{- end }}
  {{- range $values.image.pullSecrets }}
    {{- $_ := set $template.spec "imagePullSecrets" (append ($template.spec.imagePullSecrets | default list) (dict "name" .)) }}
  {{- end }}
  {{- $container := first $template.spec.containers }}
  {{- $_ := set $container "image" (include "magos.image" (list .top (base $container.image | trimSuffix ":dev"))) }}
  {{- range $key := list "all" (get $template.metadata.labels "app.kubernetes.io/component") }}
    {{- with get $values.resources $key }}{{ $_ := mergeOverwrite $container.resources (deepCopy .) }}{{ end }}
  {{- end }}
{{- end }}

{{- define "magos.image" }}
  {{- $top := first . }}
  {{- printf "%s/%s:%s" $top.Values.image.registry (last .) ($top.Values.image.tag | default $top.Chart.AppVersion) }}
{{- end }}
