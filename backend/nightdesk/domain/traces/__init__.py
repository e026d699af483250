"""Runs that arrive as OpenTelemetry traces."""
