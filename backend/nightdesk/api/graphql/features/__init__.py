"""A module a feature: its types, and its fields on Query, Mutation, Subscription and Workspace."""
