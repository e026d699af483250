"""Named reporters, and how a call comes to act as one."""
