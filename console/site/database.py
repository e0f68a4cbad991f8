"""Whether the database can be used, and what to do when it cannot."""

from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections
from django.db.migrations.executor import MigrationExecutor

UNMIGRATED = "The database is not prepared for this version of Warrant. Run `warrant migrate`."
RESTORE_INTERRUPTED = "A restore was interrupted. Run `warrant restore` again, as you did before."

RESTORE_TABLE = "unfinished_restore"  # exists from the moment that a backup is loaded until its restore ends


def is_migrated() -> bool:
    """Raises DatabaseError when the database cannot be opened."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor == "postgresql":
        # Past the pool, which would retry until its time-out and then hide the cause.
        with connection.wrap_database_errors:
            connection.Database.connect(**connection.get_connection_params()).close()  # type: ignore[attr-defined]
    elif not Path(connection.settings_dict["NAME"]).exists():
        return False  # Connecting would create the file.
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def has_table(name: str) -> bool:
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return False  # Connecting would create the file.
    return name in connection.introspection.table_names()


def problem() -> str | None:
    """One line for the operator on why the database cannot be used, or None when it can."""
    try:
        is_prepared = is_migrated()
        # It may still have conversations that were erased, and keys that were revoked.
        if has_table(RESTORE_TABLE):
            return RESTORE_INTERRUPTED
        return None if is_prepared else UNMIGRATED
    except DatabaseError as error:
        return f"The database cannot be opened: {' '.join(str(error).split())}"


def disconnect() -> None:
    """Close the connection and its pool, neither of which survives a fork."""
    connection = connections[DEFAULT_DB_ALIAS]
    connection.close()
    if hasattr(connection, "close_pool"):
        connection.close_pool()
