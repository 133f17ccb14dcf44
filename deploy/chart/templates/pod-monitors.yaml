{{- if .Values.podMonitor.enabled }}
{{- range $name, $_ := .Values.roles }}
{{- $this := list $ $name }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{- mustMergeOverwrite (include "cuebus.metadata" $this | fromYaml) (dict "labels" $.Values.podMonitor.labels) | toYaml | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "cuebus.selector" $this | nindent 6 }}
  podMetricsEndpoints:
    {{- if and (eq $name "gateway") $.Values.gateway.tlsSecretName }}
    - { port: http, scheme: https, tlsConfig: {{ toJson $.Values.podMonitor.tlsConfig }} }
    {{- else }}
    - { port: http, scheme: http }
    {{- end }}
{{- end }}
{{- end }}
