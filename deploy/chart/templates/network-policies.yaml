{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled }}
{{- $dns := dict "to" $policy.dns "ports" (list (dict "port" 53 "protocol" "UDP") (dict "port" 53 "protocol" "TCP")) }}
{{- $nats := list (dict "podSelector" (dict "matchLabels" (include "cuebus.selector" (list . "nats") | fromYaml))) }}
{{- $bus := list (dict "to" $nats "ports" (list (dict "port" 4222))) }}
{{- if not .Values.nats.enabled }}
{{- $bus = .Values.nats.external.egress }}
{{- if not $bus }}
{{- fail "Set nats.external.egress to the NetworkPolicy rules that reach your NATS, or turn networkPolicy.enabled off." }}
{{- end }}
{{- end }}

{{- range $name, $_ := .Values.roles }}
{{- $this := list $ $name }}
{{- $role := include "cuebus.role" $this | fromYaml }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "cuebus.metadata" $this | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "cuebus.selector" $this | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    {{- if eq $name "gateway" }}
    - { from: {{ toJson $policy.gatewayFrom }}, ports: [{ port: 7420 }, { port: 7421 }] }
    {{- end }}
    {{- with $policy.monitoringFrom }}
    - { from: {{ toJson . }}, ports: [{ port: 7421 }] }
    {{- end }}
  egress: {{- concat (list $dns) $bus $role.egress $policy.egress | toYaml | nindent 4 }}
{{- end }}

{{- if .Values.nats.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "cuebus.metadata" (list . "nats") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "cuebus.selector" (list . "nats") | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- include "cuebus.release" . | nindent 14 }}
      ports: [{ port: 4222 }]
    - { from: {{ toJson $nats }}, ports: [{ port: 6222 }] }
    {{- with $policy.monitoringFrom }}
    - { from: {{ toJson . }}, ports: [{ port: 8222 }] }
    {{- end }}
  egress:
    - {{ toJson $dns }}
    - { to: {{ toJson $nats }}, ports: [{ port: 6222 }] }
{{- end }}
{{- end }}
