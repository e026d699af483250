"""Turns what an agent's runtime prints into steps, usage, signals and a final answer."""
