"""A real model's readings of a fixed sample, kept in a file so that a run can be resumed."""

import json
from collections.abc import Iterator
from pathlib import Path

from bench.extraction.cases import Case
from turns.adapters.llm import Models
from turns.adapters.llm.reader.prompt import extraction_question
from turns.core.contracts.base import digest
from turns.core.contracts.extraction import Extraction

SECONDS = 600.0  # generous, since this measures reading and not speed


def sample(cases: list[Case], size: int) -> list[Case]:
    drawn = sorted(cases, key=lambda case: digest(case.id))[:size]
    # One playbook at a time, so that the server can reuse its prompt.
    return sorted(drawn, key=lambda case: (case.playbook.name, tuple(case.playbook.slots)))


def readings(models: Models, name: str, cases: list[Case], cache: Path) -> Iterator[tuple[Case, Extraction]]:
    lines = cache.read_text(encoding="utf-8").splitlines() if cache.exists() else []
    kept = {entry["key"]: entry["extraction"] for entry in map(json.loads, lines)}
    for case in cases:
        key = digest(name, case.id, extraction_question(case.context))
        if key in kept:
            yield case, Extraction.model_validate(kept[key])
            continue
        extraction = models.read.model_alone(case.context, SECONDS)
        # A call that got no answer at all says nothing about the model, and is tried again next time.
        if any(call.raw for call in extraction.calls):
            with cache.open("a", encoding="utf-8") as file:
                file.write(json.dumps({"key": key, "extraction": extraction.model_dump(mode="json")}) + "\n")
        yield case, extraction
