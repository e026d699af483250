"""What agents did: a file, and a row to find and grade it by."""
