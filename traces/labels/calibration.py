"""Measures the judge against labels from the console. Only this module records a calibration."""

from django.db import transaction

from traces.labels.queue import labelled
from turns.adapters.llm.judge import ModelJudge
from turns.adapters.llm.judge_accuracy import Agreement, Row
from turns.store.audit_log import COMMAND_LINE, audit
from turns.store.models import AuditEntry, Calibration

MAX_LABELS = 500


def rows_of(playbook: str) -> list[Row]:
    """The latest labels, each output once even if two people labelled it at the same moment."""
    rows: dict[str, Row] = {}
    for output in labelled().filter(playbook=playbook)[:MAX_LABELS]:
        rows.setdefault(
            output.digest, Row(**dict(output.judged.specimen), serves_goal=bool(output.serves_goal))
        )
    return list(rows.values())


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
