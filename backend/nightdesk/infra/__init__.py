"""Plumbing that knows nothing of reports, issues or agents."""
