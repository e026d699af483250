"""When an agent is expected to run, what it must deliver, and what happens when it does not."""
