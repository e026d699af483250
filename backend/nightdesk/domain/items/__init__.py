"""The definitions of synced folders, and their versions."""
