"""Edits to a definition's redacted text: what they change, and what they would make of the file on disk."""
