"""The doors. Each authenticates, parses, calls one operation and maps its errors."""
