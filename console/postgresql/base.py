from typing import Any

import psycopg
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: Any) -> Any:
        """A restart kills every pooled connection. The pool's own check would sleep between each two."""
        while True:
            connection = super().get_new_connection(conn_params)
            if (pool := self.pool) is None:  # type: ignore[attr-defined]
                return connection
            try:
                pool.check_connection(connection)
            except psycopg.Error:
                pool.putconn(connection)  # which replaces it
            else:
                return connection
