"""SQL for the few statements that every turn runs. Building one through the ORM costs more than running it.

Columns and conversions still come from the models. Only the store may import this, and it uses the ORM for
everything off the path of a turn. `make bench-turn` shows what a change here costs.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import BooleanField, CharField, Field, Model, PositiveIntegerField, TextField

from turns.store.models.personal import PersonalText

Row = TypeVar("Row", bound=Model)

# The drivers take the values of these fields as they are.
_PLAIN = (BooleanField, CharField, PersonalText, PositiveIntegerField, TextField)


def run(sql: str, *values: object) -> list[tuple[Any, ...]]:
    """Returns the rows, if the statement gives any, as the driver has them."""
    database = connections[DEFAULT_DB_ALIAS]
    return _run(database, sql, _adapted(values, database))


def select(model: type[Row], where: str, *values: object, lock: bool = False) -> list[Row]:
    lock = lock and connections[DEFAULT_DB_ALIAS].features.has_select_for_update
    sql = f"SELECT {columns_of(model)} FROM {model._meta.db_table} WHERE {where}"
    return fetch(model, f"{sql} FOR UPDATE" if lock else sql, *values)


def fetch(model: type[Row], sql: str, *values: object) -> list[Row]:
    """For a statement that returns `columns_of(model)`."""
    database, rows = connections[DEFAULT_DB_ALIAS], []
    for found in map(list, _run(database, sql, _adapted(values, database))):
        for place, convert, column in _conversions(model):
            found[place] = convert(found[place], column, database)
        rows.append(model.from_db(DEFAULT_DB_ALIAS, (), found))
    return rows


def insert(*rows: Model, on_conflict: str = "") -> None:
    """Rows of one model. A single row learns the id that the database gave it."""
    database, model = connections[DEFAULT_DB_ALIAS], type(rows[0])
    names, start, row_marks = _insert_parts(model)
    sql = start + ", ".join([row_marks] * len(rows))
    sql += f" ON CONFLICT {on_conflict}" if on_conflict else ""
    sql += " RETURNING id" if model._meta.auto_field and len(rows) == 1 else ""
    for (given,) in _run(database, sql, [each for row in rows for each in _values(row, names, database)]):
        rows[0].pk = given
    for row in rows:
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(row: Model, *names: str) -> None:
    database = connections[DEFAULT_DB_ALIAS]
    _run(database, _update_sql(type(row), names), [*_values(row, names, database), row.pk])


def marks(values: Sequence[object]) -> str:
    return ", ".join(["%s"] * len(values))


@cache
def columns_of(model: type[Model]) -> str:
    return ", ".join(map(_column, model._meta.concrete_fields))


@cache
def _insert_parts(model: type[Model]) -> tuple[tuple[str, ...], str, str]:
    """The attributes to insert, the statement up to its values, and the marks for one row."""
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    start = f"INSERT INTO {model._meta.db_table} ({', '.join(map(_column, fields))}) VALUES "
    return tuple(field.attname for field in fields), start, f"({marks(fields)})"


@cache
def _update_sql(model: type[Model], names: tuple[str, ...]) -> str:
    columns = {field.attname: _column(field) for field in model._meta.concrete_fields}
    changes = ", ".join(f"{columns[name]} = %s" for name in names)
    return f"UPDATE {model._meta.db_table} SET {changes} WHERE {_column(model._meta.pk)} = %s"


def _column(field: "Field[Any, Any]") -> str:
    return f'"{field.column}"'


def _adapted(values: Sequence[object], database: BaseDatabaseWrapper) -> list[object]:
    adapt = database.ops.adapt_datetimefield_value
    return [adapt(value) if isinstance(value, datetime) else value for value in values]


def _values(row: Model, names: Sequence[str], database: BaseDatabaseWrapper) -> list[object]:
    # Read from `__dict__`, because the attributes may be masked.
    values, converted = row.__dict__, _converted_fields(type(row))
    return [
        converted[name].get_db_prep_save(values[name], database) if name in converted else values[name]
        for name in names
    ]


@cache
def _converted_fields(model: type[Model]) -> "dict[str, Field[Any, Any]]":
    fields = model._meta.concrete_fields
    return {
        field.attname: field for field in fields if type(getattr(field, "target_field", field)) not in _PLAIN
    }


@cache
def _conversions(model: type[Model]) -> list[tuple[int, Callable[..., object], object]]:
    database = connections[DEFAULT_DB_ALIAS]
    columns = [field.get_col(model._meta.db_table) for field in model._meta.concrete_fields]
    return [
        (place, convert, column)
        for place, column in enumerate(columns)
        for convert in (*database.ops.get_db_converters(column), *column.get_db_converters(database))
    ]


def _run(database: BaseDatabaseWrapper, sql: str, values: list[Any]) -> list[tuple[Any, ...]]:
    # The site's PostgreSQL backend can have the server keep a statement's plan. SQLite's driver always does.
    with getattr(database, "preparing_cursor", database.cursor)() as cursor:
        cursor.execute(sql, values)
        # Only psycopg refuses to fetch where there is no result. Its `description` is slow to build.
        return [] if getattr(cursor.cursor, "rownumber", 0) is None else cursor.fetchall()
