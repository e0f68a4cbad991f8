"""Measures the judge against labels from the console. Only this module records a calibration."""

import json
import re

from django.db import transaction
from django.db.models import F

from traces.labels.queue import labelled
from turns.adapters.llm.judge import ModelJudge
from turns.adapters.llm.judge_accuracy import Agreement, Row
from turns.core.contracts.base import Value
from turns.core.values.masking import MASK, mask_text
from turns.store.audit_log import COMMAND_LINE, audit
from turns.store.models import AuditEntry, Calibration

MAX_LABELS = 500


def rows_of(playbook: str) -> list[Row]:
    """The latest labels, each output once even if two people labelled it at the same moment."""
    rows: dict[str, Row] = {}
    outputs = labelled().filter(playbook=playbook).annotate(personal=F("conversation__personal_json"))
    for output in outputs[:MAX_LABELS]:
        row = Row(**dict(output.judged.specimen), serves_goal=bool(output.serves_goal))
        rows.setdefault(output.digest, _masked(row, json.loads(output.personal)))
    return list(rows.values())


def _masked(row: Row, personal: list[str]) -> Row:
    """Each personal value gets its own number, so that the judge can still see one that was invented."""
    numbers: dict[str, int] = {}

    def walk(value: Value) -> Value:
        if isinstance(value, dict):
            return {name: walk(part) for name, part in value.items()}
        if isinstance(value, list):
            return [walk(part) for part in value]
        if not isinstance(value, str) and str(value) not in personal:
            return value
        text = str(value)

        def numbered(hidden: re.Match[str]) -> str:
            return f"[private {numbers.setdefault(text[hidden.start() : hidden.end()], len(numbers) + 1)}]"

        return re.sub(f"{MASK}+", numbered, mask_text(text, personal))

    return row.replace(material=walk(row.material), output=walk(row.output))


@transaction.atomic
def record(judge: ModelJudge, playbook: str, found: Agreement) -> Calibration:
    audit(COMMAND_LINE, AuditEntry.Act.CALIBRATION, playbook, detail=f"{found.agreed}/{found.labelled}")
    return Calibration.objects.create(
        judge=judge.fingerprint,
        model=judge.model,
        playbook=playbook,
        labelled=found.labelled,
        agreed=found.agreed,
        bad=found.bad,
        caught=found.caught,
    )
