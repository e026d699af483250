"""Sends a folder's definitions to a workspace, and follows its changes."""
