"""Workspaces and their rosters."""
