"""Text into `Fields` that know their lines. Nothing here knows any tool."""
