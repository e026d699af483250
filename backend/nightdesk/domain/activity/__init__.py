"""Reports, runs and issues together: the feed, and what happened since a person last looked."""
