"""The bodies of the server commands. They import the whole server, so they are imported late."""
