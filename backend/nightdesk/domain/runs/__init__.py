"""One execution of an agent, with its transcript."""
