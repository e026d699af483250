"""The server's own housekeeping."""
