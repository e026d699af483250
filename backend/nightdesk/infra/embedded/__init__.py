"""PostgreSQL and Valkey as child processes, so that one command starts everything."""

from nightdesk.infra.embedded.postgresql import postgres, running_postgres
from nightdesk.infra.embedded.valkey_server import running_valkey, valkey

__all__ = ["postgres", "running_postgres", "running_valkey", "valkey"]
