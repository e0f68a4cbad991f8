"""Whether a judging model has earned the right to block."""

from decimal import Decimal

from turns.store.models import Calibration

MIN_LABELS = 30


def may_block(judge: str, playbook: str, bar: Decimal) -> bool:
    latest = Calibration.objects.filter(judge=judge, playbook=playbook).order_by("id").last()
    return latest is not None and latest.labelled >= MIN_LABELS and latest.agreed >= bar * latest.labelled
