"""Telling people elsewhere, with no browser open. Features say what happened; this knows none of them."""
