"""A model that reads a workspace's records with the asker's rights. Its one power is to propose an edit."""
