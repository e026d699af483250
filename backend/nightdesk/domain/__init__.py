"""What Nightdesk does: a package a feature, a plain async function an operation."""
