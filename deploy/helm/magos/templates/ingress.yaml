{{- range $name, $path := dict "webhook" "/hooks" "console" "/" }}
{{- $ingress := (get $.Values $name).ingress }}
{{- if not $ingress.host }}
{{- else if eq $.Values.install "knative" }}
---
apiVersion: networking.internal.knative.dev/v1alpha1
kind: ClusterDomainClaim
metadata:
  name: {{ quote $ingress.host }}
  labels: {app.kubernetes.io/part-of: magos}
spec:
  namespace: magos-system
---
apiVersion: serving.knative.dev/v1beta1
kind: DomainMapping
metadata:
  name: {{ quote $ingress.host }}
  namespace: magos-system
  labels: {app.kubernetes.io/part-of: magos}
  {{- $annotations := deepCopy $ingress.annotations }}
  {{- with $ingress.className }}
    {{- if not (hasSuffix ".networking.knative.dev" .) }}
      {{- fail (printf "%s is no class of Knative's: leave out %s.ingress.className" . $name) }}
    {{- end }}
    {{- $_ := set $annotations "networking.knative.dev/ingress-class" . }}
  {{- end }}
  annotations: {{ toJson $annotations }}
spec:
  ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: {{ $name }}}
  {{- with $ingress.tlsSecret }}
  tls: {secretName: {{ quote . }}}
  {{- end }}
{{- else }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: magos-{{ $name }}
  namespace: magos-system
  labels: {app.kubernetes.io/part-of: magos}
  annotations: {{ toJson $ingress.annotations }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls: [{hosts: [{{ quote $ingress.host }}], secretName: {{ quote . }}}]
  {{- end }}
  rules:
    - host: {{ quote $ingress.host }}
      http:
        paths:
          - path: {{ $path }}
            pathType: Prefix
            backend:
              service: {name: magos-{{ $name }}, port: {name: http}}
{{- end }}
{{- end }}
