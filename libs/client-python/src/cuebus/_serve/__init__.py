"""Serving a named agent. It runs on threads in both clients, so that a handler that blocks keeps its lease."""
