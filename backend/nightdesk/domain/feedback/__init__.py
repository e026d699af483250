"""What goes back to an agent: grades, resolutions, tags, and whether it is paused."""
