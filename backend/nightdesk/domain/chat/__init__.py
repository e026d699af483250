"""One group chat a workspace, for its operators and agents."""
