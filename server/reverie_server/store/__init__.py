"""The database: all SQL, migrations and the change log."""
