class StartError(Exception):
    """Nightdesk cannot start. The message is one line for whoever started it, and holds no password."""
