"""Finds and reads the files of a data set."""

import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# The sets of replies that are labelled for claims of completion, with their language.
CLAIM_SETS = {"claims_en": "en", "claims_en_multiwoz": "en", "claims_zh": "zh"}


def folder_in(data: Path, name: str) -> Path:
    """`--data` names either a set's own folder, or the one above it."""
    return data / name if (data / name).is_dir() else data


def rows_in(folder: Path, name: str) -> list[Json]:
    with (folder / f"{name}.jsonl").open(encoding="utf-8-sig") as lines:
        return [json.loads(line) for line in lines if line.strip()]
