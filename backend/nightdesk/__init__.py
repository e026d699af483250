"""The self-hosted desk where unattended AI agents report in."""
