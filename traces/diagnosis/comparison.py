"""Compares a stage's stored output with the result of running it again."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from traces.diagnosis.layers import Layer
from traces.diagnosis.queries import ProcessedInput
from traces.diagnosis.report import CrossCheck
from turns.core.contracts.base import Record
from turns.pipeline.version import WARRANT_VERSION

_Item = TypeVar("_Item", bound=Record)


def compare(
    layer: Layer,
    title: str,
    processed: ProcessedInput,
    stored: Sequence[_Item],
    recomputed: Sequence[_Item],
    describe: Callable[[_Item], str],
) -> CrossCheck:
    then, now = [without_times(each) for each in stored], [without_times(each) for each in recomputed]
    if then == now:
        return CrossCheck(layer, title, "agrees", turn=processed.trace.turn)
    only_stored = [each for each, plain in zip(stored, then, strict=True) if plain not in now]
    only_recomputed = [each for each, plain in zip(recomputed, now, strict=True) if plain not in then]
    if not only_stored and not only_recomputed:
        only_stored, only_recomputed = list(stored), list(recomputed)
    lines = tuple(map(describe, only_stored)), tuple(map(describe, only_recomputed))
    if lines[0] == lines[1]:  # the descriptions omit the difference, so show JSON
        lines = (
            tuple(x.model_dump_json() for x in only_stored),
            tuple(x.model_dump_json() for x in only_recomputed),
        )
    return CrossCheck(layer, title, "differs", release_note(processed), *lines, turn=processed.trace.turn)


def release_note(processed: ProcessedInput) -> str:
    if processed.stages.warrant == WARRANT_VERSION:
        return ""
    wording = _("The record is from Warrant %(then)s and the cross-check ran on %(now)s, which may be why.")
    return wording % {"then": processed.stages.warrant, "now": WARRANT_VERSION}


def without_times(value: Any) -> Any:
    """Blank out times: the clock that deadlines were counted from cannot be reproduced exactly."""
    match value:
        case Record():
            return without_times(value.model_dump())
        case dict():
            return {key: without_times(each) for key, each in value.items()}
        case list() | tuple():
            return [without_times(each) for each in value]
    return "a time" if isinstance(value, datetime) else value
