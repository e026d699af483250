"""Hints that something changed, between processes. A hint is a topic's name and never a payload."""

from nightdesk.infra.changes.hub import Changes, Watcher

__all__ = ["Changes", "Watcher"]
