apiVersion: v2
name: cuebus
description: A service for long LLM-agent tasks, on durable actors and a warm prompt cache
version: 0.1.0
appVersion: 0.1.0
# The first release in which a pod can have its own user namespace and an unmasked /proc by default.
kubeVersion: ">=1.33.0-0"
