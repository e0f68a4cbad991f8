"""Finds the earliest layer whose input was right and whose output was wrong."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import get_args

from django.utils.translation import gettext as _

from traces.diagnosis.decision import check_engine, check_facts
from traces.diagnosis.execution import check_calls
from traces.diagnosis.layers import Layer
from traces.diagnosis.queries import Case
from traces.diagnosis.report import CrossCheck, Diagnosis, Finding, Question, Result, Standing
from traces.diagnosis.state import check_extraction, check_merge
from traces.diagnosis.wording import check_rendering, check_validation
from turns.core.contracts.evidence import Observation

logger = logging.getLogger(__name__)

Answers = Mapping[str, bool | None]


def diagnose(case: Case, answers: Answers, lookups: Iterable[Observation] = ()) -> Diagnosis:
    findings = list(_findings(case, list(lookups)))
    checks = [each for each in findings if isinstance(each, CrossCheck)]
    questions = sorted(
        (each for each in findings if isinstance(each, Question)),
        key=lambda each: (not each.pressing, list(Layer).index(each.layer)),
    )
    damning = [each for each in questions if answers.get(each.key) is each.faulty_if]
    proven = {check.layer for check in checks if check.result == "differs"}
    wrong = proven | {question.layer for question in damning}
    asking = None if wrong else next((each for each in questions if each.key not in answers), None)

    def standing(layer: Layer) -> Standing:
        own = _each_once(check for check in checks if check.layer is layer)
        keys = [question.key for question in questions if question.layer is layer]
        if layer in wrong:
            return Standing(layer, "wrong", own)
        if any(check.title == _broke_off() for check in own):
            return Standing(layer, "unjudged", own)
        if any(key not in answers for key in keys):
            return Standing(layer, "asking" if asking and asking.layer is layer else "open", own)
        if any(answers[key] is None for key in keys):
            return Standing(layer, "unjudged", own)
        return Standing(layer, "right" if own or keys else "idle", own)

    standings = tuple(map(standing, Layer))
    # Blame the earliest wrong layer: any later one received a wrong input.
    culprit = next((each for each in reversed(standings) if each.status == "wrong"), None)
    unproven = culprit.layer if culprit and culprit.layer not in proven else None
    return Diagnosis(
        standings,
        culprit,
        by_answer=next((each for each in damning if each.layer is unproven), None),
        question=asking,
        answered=[(each, answers[each.key]) for each in questions if each.key in answers],
    )


def _findings(case: Case, lookups: list[Observation]) -> Iterator[Finding]:
    examiners: tuple[tuple[Layer, Callable[[Case], Iterator[Finding]]], ...] = (
        (Layer.VALIDATION, check_validation),
        (Layer.RENDERING, check_rendering),
        (Layer.POLICY, check_facts),
        (Layer.POLICY, check_engine),
        (Layer.EXECUTION, partial(check_calls, lookups=lookups)),
        (Layer.MERGE, check_merge),
        (Layer.EXTRACTION, check_extraction),
    )
    for layer, examine in examiners:
        try:
            yield from examine(case)
        except Exception as error:
            # The code being rerun may be the faulty code. Its crash must not hide the other results.
            logger.exception("cross-check failed", extra={"conversation": case.conversation})
            says = _("It failed with %(error)s.") % {"error": type(error).__name__}
            yield CrossCheck(layer, _broke_off(), "unchecked", says)


def _broke_off() -> str:
    return _("A cross-check could not be finished")


def _each_once(checks: Iterable[CrossCheck]) -> tuple[CrossCheck, ...]:
    """Sort worst first. A check that always agrees is listed once; otherwise only its disagreements are."""
    ordered = sorted(checks, key=lambda check: get_args(Result).index(check.result))
    troubled = {check.title for check in ordered if check.result != "agrees"}
    kept = (
        replace(check, turn="") if check.result == "agrees" else check
        for check in ordered
        if check.result != "agrees" or check.title not in troubled
    )
    return tuple(dict.fromkeys(kept))
