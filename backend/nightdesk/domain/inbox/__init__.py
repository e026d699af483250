"""What needs a person. It stores nothing: it is a view."""
