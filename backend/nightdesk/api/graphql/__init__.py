"""The GraphQL door. `features/` holds the types and fields; the rest is what they share."""
