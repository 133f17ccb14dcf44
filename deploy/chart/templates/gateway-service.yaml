{{- $this := list . "gateway" }}
{{- $tls := not (empty .Values.gateway.tlsSecretName) }}
apiVersion: v1
kind: Service
metadata: {{- include "cuebus.metadata" $this | nindent 2 }}
  annotations: {{ toJson .Values.gateway.service.annotations }}
spec:
  type: {{ .Values.gateway.service.type }}
  selector: {{- include "cuebus.selector" $this | nindent 4 }}
  ports:
    - { name: grpc, port: 7420, targetPort: grpc, appProtocol: {{ ternary "https" "kubernetes.io/h2c" $tls }} }
    - { name: http, port: 7421, targetPort: http, appProtocol: {{ ternary "https" "http" $tls }} }
