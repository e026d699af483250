"""A workspace's files. A row owns each one, and the store holds its bytes."""
