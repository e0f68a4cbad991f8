import selectors
from typing import Any

import psycopg
from django.db.backends.postgresql import base, operations, schema
from django.db.backends.utils import CursorWrapper

# The default, epoll, would take four system calls to ask about one socket.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class SchemaEditor(schema.DatabaseSchemaEditor):
    def _create_like_index_sql(self, model: object, field: object) -> None:
        """Django would index each text key twice, once for searches by prefix, which Warrant never makes."""


class Operations(operations.DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: str, params: Any) -> str:
        """For query logs. The driver keeps no text of a statement that it ran prepared."""
        return super().last_executed_query(cursor, sql, params) or sql


def _has_nothing_to_read(connection: psycopg.Connection[Any]) -> bool:
    """A connection that the server has closed is readable: it has an error message or EOF waiting."""
    with _Selector() as selector:
        selector.register(connection.fileno(), selectors.EVENT_READ)
        return not selector.select(0)


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = Operations
    SchemaEditorClass = SchemaEditor

    def get_connection_params(self) -> dict[str, Any]:
        # Only `preparing_cursor` is affected: Django's own cursors never prepare.
        return super().get_connection_params() | {"prepare_threshold": 1}

    def preparing_cursor(self) -> CursorWrapper:
        """For statements that recur unchanged: the server parses and plans each once a connection."""
        self.ensure_connection()
        with self.wrap_database_errors:
            cursor: CursorWrapper = self._prepare_cursor(psycopg.Cursor(self.connection))  # type: ignore[attr-defined]
        return cursor

    def get_new_connection(self, conn_params: Any) -> Any:
        """A restart kills every pooled connection. The pool's own check would sleep between each two."""
        while True:
            connection = super().get_new_connection(conn_params)
            if (pool := self.pool) is None or _has_nothing_to_read(connection):  # type: ignore[attr-defined]
                return connection
            try:
                pool.check_connection(connection)
            except psycopg.Error:
                pool.putconn(connection)  # which replaces it
            else:
                return connection
