"""Finds the earliest layer whose input was right and whose output was wrong."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import get_args

from django.utils.translation import gettext as _

from traces.diagnosis.agent import check_agents_draft
from traces.diagnosis.articles import check_articles
from traces.diagnosis.decision import check_engine, check_facts
from traces.diagnosis.execution import check_calls
from traces.diagnosis.layers import ARTICLE_LAYERS, Layer
from traces.diagnosis.queries import SentenceRecords
from traces.diagnosis.report import CheckOrQuestion, CheckResult, CrossCheck, Diagnosis, LayerResult, Question
from traces.diagnosis.state import check_extraction, check_merge
from traces.diagnosis.wording import check_rendering, check_validation
from turns.core.contracts.evidence import Observation

logger = logging.getLogger(__name__)

Answers = Mapping[str, bool | None]


def diagnose(records: SentenceRecords, answers: Answers, lookups: Iterable[Observation] = ()) -> Diagnosis:
    items = list(_run_checks(records, list(lookups)))
    checks = [each for each in items if isinstance(each, CrossCheck)]
    questions = sorted(
        (each for each in items if isinstance(each, Question)),
        key=lambda each: (not each.ask_first, list(Layer).index(each.layer)),
    )
    failed_questions = [each for each in questions if answers.get(each.key) is each.faulty_if]
    proven = {check.layer for check in checks if check.result == "differs"}
    wrong = proven | {question.layer for question in failed_questions}
    next_question = None if wrong else next((each for each in questions if each.key not in answers), None)

    def result_of(layer: Layer) -> LayerResult:
        own = _deduplicate(check for check in checks if check.layer is layer)
        keys = [question.key for question in questions if question.layer is layer]
        if layer in wrong:
            return LayerResult(layer, "wrong", own)
        if any(check.title == _crash_title() for check in own):
            return LayerResult(layer, "unjudged", own)
        if any(key not in answers for key in keys):
            return LayerResult(
                layer, "asking" if next_question and next_question.layer is layer else "open", own
            )
        if any(answers[key] is None for key in keys):
            return LayerResult(layer, "unjudged", own)
        return LayerResult(layer, "right" if own or keys else "idle", own)

    involved = {each.layer for each in items}
    layers = tuple(result_of(each) for each in Layer if each in involved or each not in ARTICLE_LAYERS)
    # Blame the earliest wrong layer: any later one received a wrong input.
    faulty = next((each for each in reversed(layers) if each.status == "wrong"), None)
    unproven = faulty.layer if faulty and faulty.layer not in proven else None
    return Diagnosis(
        layers,
        faulty,
        by_answer=next((each for each in failed_questions if each.layer is unproven), None),
        question=next_question,
        answered=[(each, answers[each.key]) for each in questions if each.key in answers],
    )


def _run_checks(records: SentenceRecords, lookups: list[Observation]) -> Iterator[CheckOrQuestion]:
    wording = [(Layer.VALIDATION, check_validation), (Layer.RENDERING, check_rendering)]
    if records.last.arrival.payload.kind == "draft" and not records.last.stages.refusal:
        wording = [(Layer.VALIDATION, check_agents_draft)]
    checkers: tuple[tuple[Layer, Callable[[SentenceRecords], Iterator[CheckOrQuestion]]], ...] = (
        *wording,
        (Layer.POLICY, check_facts),
        (Layer.POLICY, check_engine),
        (Layer.EXECUTION, partial(check_calls, lookups=lookups)),
        (Layer.MERGE, check_merge),
        (Layer.SEARCH, check_articles),
        (Layer.EXTRACTION, check_extraction),
    )
    for layer, checker in checkers:
        try:
            yield from checker(records)
        except Exception as error:
            # The code being rerun may be the faulty code. Its crash must not hide the other results.
            logger.exception("cross-check failed", extra={"conversation": records.conversation})
            note = _("It failed with %(error)s.") % {"error": type(error).__name__}
            yield CrossCheck(layer, _crash_title(), "unchecked", note)


def _crash_title() -> str:
    return _("A cross-check could not be finished")


def _deduplicate(checks: Iterable[CrossCheck]) -> tuple[CrossCheck, ...]:
    """Sort worst first. A check that always agrees is listed once; otherwise only its disagreements are."""
    ordered = sorted(checks, key=lambda check: get_args(CheckResult).index(check.result))
    not_agreeing = {check.title for check in ordered if check.result != "agrees"}
    kept = (
        replace(check, turn="") if check.result == "agrees" else check
        for check in ordered
        if check.result != "agrees" or check.title not in not_agreeing
    )
    return tuple(dict.fromkeys(kept))
