"""Users, organisations, invitations and signing in."""
