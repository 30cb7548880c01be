{{- /* make generate copies the kustomizations' own files to manifests/, so both ways to install have one source. */}}
{{- include "magos.checkValues" . }}
{{- $settings := include "magos.settings" . }}
{{- $folders := list "crd" "rbac" "admission" .Values.install }}
{{- if .Values.policyCRD }}{{ $folders = append $folders "policy" }}{{ end }}
{{- range $folder := $folders }}
  {{- $path := printf "manifests/%s.yaml" $folder }}
  {{- $content := $.Files.Get $path }}
  {{- if not (hasSuffix "# End of the copy." (trim $content)) }}
    {{- fail (printf "the chart is not whole, since %s is missing or cut short: take all of deploy/helm/magos, or the archive of make dist" $path) }}
  {{- end }}
  {{- range $text := regexSplit "(?m)^---\\s*$" $content -1 }}
    {{- $object := fromYaml $text }}
    {{- if $object.Error }}{{ fail (printf "%s: %s" $path $object.Error) }}{{ end }}
    {{- /* The namespace holds the kept states, so it must outlast the release. */}}
    {{- $left := has $object.kind (list nil "Namespace") }}
    {{- /* The account of magos serve has every function's rights. */}}
    {{- $unused := and (eq $.Values.install "knative") (eq (toString $object.kind) "ServiceAccount") (eq $object.metadata.name "magos-serve") }}
    {{- if not (or $left $unused) }}
      {{- $_ := include "magos.adapt" (dict "object" $object "top" $ "settings" $settings) }}
      {{- /* Kyverno may take its kind over later, and removing the product must not delete that. */}}
      {{- if ne $folder "policy" }}
        {{- $_ := merge $object.metadata (dict "labels" (dict "app.kubernetes.io/part-of" "magos")) }}
      {{- end }}
---
{{ toYaml $object }}
    {{- end }}
  {{- end }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: magos-settings
  namespace: magos-system
  labels:
    app.kubernetes.io/part-of: magos
data:
{{ $settings | indent 2 }}
