"""Plain HTTP: the guards around every door, downloads, probes and the SPA."""
