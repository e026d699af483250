"""Whether a model can be trusted as the judge."""
