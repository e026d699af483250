"""From an issue or a weak grade to an applied fix: proposals, checkpoints and the coach."""
