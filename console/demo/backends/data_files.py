"""Reads a JSON file that maps ids to records."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from console.demo.backends.backend import DataError, describe
from console.demo.backends.wire import Record, decode


def read_records(path: Path, shape: type[BaseModel]) -> dict[str, Record]:
    try:
        records: dict[str, Record] = decode(path.read_bytes())
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise DataError(f"{path} is not valid JSON: {error}.") from None
    if not isinstance(records, dict):
        raise DataError(f"{path} must hold an object that maps each id to its record.")
    for record_id, record in records.items():
        try:
            shape.model_validate(record, strict=True)
        except ValidationError as error:
            raise DataError(f"{path}, in {record_id}: {describe(error)}.") from None
    return records
