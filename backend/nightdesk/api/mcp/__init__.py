"""Agents' tools, over stateless streamable HTTP."""
