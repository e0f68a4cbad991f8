"""Whether a judge model is calibrated well enough to block an output."""

from decimal import Decimal
from enum import StrEnum

from turns.store.models import Calibration

MIN_LABELS = 30
MIN_OF_EACH = 5


class Shortfall(StrEnum):
    UNMEASURED = "unmeasured"
    TOO_FEW = "too_few"
    ONE_SIDED = "one_sided"
    BELOW_BAR = "below_bar"


def may_block(judge: str, playbook: str, bar: Decimal) -> bool:
    return shortfall(latest(judge, playbook), bar) is None


def latest(judge: str, playbook: str) -> Calibration | None:
    return Calibration.objects.filter(judge=judge, playbook=playbook).order_by("id").last()


def shortfall(result: Calibration | None, bar: Decimal) -> Shortfall | None:
    """Good and bad outputs each have to meet the bar, or a judge with one answer for all could meet it."""
    if result is None:
        return Shortfall.UNMEASURED
    if result.labelled < MIN_LABELS:
        return Shortfall.TOO_FEW
    if min(result.good, result.bad) < MIN_OF_EACH:
        return Shortfall.ONE_SIDED
    if result.passed < bar * result.good or result.caught < bar * result.bad:
        return Shortfall.BELOW_BAR
    return None
