"""Whether the judge blocks or only records on one playbook, and why."""

from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _

from traces.labels.queue import Counts, counts_of
from turns.store.calibrations import MIN_LABELS, MIN_OF_EACH, Shortfall, latest, shortfall
from turns.store.models import Calibration
from turns.store.playbooks import active_id, playbook_of


@dataclass(frozen=True)
class JudgeStatus:
    playbook: str
    counts: Counts
    bar: Decimal
    result: Calibration | None  # the latest for the current judge
    earlier: Calibration | None  # if there is none, the latest for any other judge
    has_judge: bool

    @property
    def blocks(self) -> bool:
        return shortfall(self.result, self.bar) is None

    @property
    def bar_shown(self) -> str:
        return f"{(self.bar * 100).normalize():f}%"

    @property
    def why(self) -> str:
        if not self.has_judge:
            return _("No model is set, so nothing is judged.")
        words = {"labels": MIN_LABELS, "each": MIN_OF_EACH, "bar": self.bar_shown}
        match shortfall(self.result, self.bar):
            case None:
                return _("It met the bar of %(bar)s on good and on bad outputs.") % words
            case Shortfall.UNMEASURED if self.earlier:
                return _("The model or its prompt has changed since it was measured.")
            case Shortfall.UNMEASURED:
                return _("It has not been measured on your labels.")
            case Shortfall.TOO_FEW:
                return _("It was measured on fewer than %(labels)d labels.") % words
            case Shortfall.ONE_SIDED:
                return _("It must be measured on at least %(each)d good and %(each)d bad outputs.") % words
            case Shortfall.BELOW_BAR:
                return _("It must meet the bar of %(bar)s on good and on bad outputs, and did not.") % words

    @property
    def enough_labels(self) -> bool:
        return self.counts.labelled >= MIN_LABELS and min(self.counts.good, self.counts.bad) >= MIN_OF_EACH


def judge_status(playbook: str, judge: str | None) -> JudgeStatus:
    """`judge` is the current judge's fingerprint, or None with no model."""
    result = latest(judge, playbook) if judge else None
    return JudgeStatus(
        playbook=playbook,
        counts=counts_of(playbook),
        bar=playbook_of(active_id(playbook)).judge.bar,
        result=result,
        earlier=None if result else Calibration.objects.filter(playbook=playbook).order_by("id").last(),
        has_judge=judge is not None,
    )
