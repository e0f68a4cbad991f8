"""A released database as it would stand on PostgreSQL."""

import sqlite3
from contextlib import closing

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor


def copy_from_sqlite(file):
    """Apply the migrations that the file has had to the empty database, and copy the file's rows."""
    with closing(sqlite3.connect(file)) as released:
        applied = released.execute("SELECT app, name FROM django_migrations ORDER BY id")
        state = MigrationExecutor(connection).migrate(list(dict(applied).items()))
        models = state.apps.get_models(include_auto_created=True)
        with transaction.atomic(), connection.cursor() as cursor:
            for table in {model._meta.db_table for model in models if model._meta.managed}:
                rows = released.execute(f"SELECT * FROM {table}")
                columns = ", ".join(f'"{column[0]}"' for column in rows.description)
                with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                    for row in rows:
                        copy.write_row(row)
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
