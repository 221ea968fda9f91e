"""Alembic's entry point. `store.database` hands it an open connection, inside a transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
