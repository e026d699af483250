"""Alembic's entry point. `Database.migrate` hands it a connection that is already in a transaction."""

from alembic import context

from nightdesk.infra.tables import Table

context.configure(connection=context.config.attributes["connection"], target_metadata=Table.metadata)
context.run_migrations()
