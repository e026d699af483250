"""The made-up activity of `serve --demo`."""
