"""OTLP over HTTP: the door for OpenTelemetry traces."""
