"""Compares a stage's stored output with the result of running it again."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from traces.diagnosis.layers import Layer
from traces.diagnosis.queries import Worked
from traces.diagnosis.report import CrossCheck
from turns.core.contracts.base import Record
from turns.pipeline.commit import WARRANT_VERSION

_Item = TypeVar("_Item", bound=Record)


def compare(
    layer: Layer,
    title: str,
    worked: Worked,
    stored: Sequence[_Item],
    again: Sequence[_Item],
    describe: Callable[[_Item], str],
) -> CrossCheck:
    then, now = [timeless(each) for each in stored], [timeless(each) for each in again]
    if then == now:
        return CrossCheck(layer, title, "agrees", turn=worked.trace.turn)
    only_stored = [each for each, plain in zip(stored, then, strict=True) if plain not in now]
    only_again = [each for each, plain in zip(again, now, strict=True) if plain not in then]
    if not only_stored and not only_again:
        only_stored, only_again = list(stored), list(again)
    lines = tuple(map(describe, only_stored)), tuple(map(describe, only_again))
    if lines[0] == lines[1]:  # the descriptions omit the difference, so show JSON
        lines = (
            tuple(x.model_dump_json() for x in only_stored),
            tuple(x.model_dump_json() for x in only_again),
        )
    return CrossCheck(layer, title, "differs", release_note(worked), *lines, turn=worked.trace.turn)


def release_note(worked: Worked) -> str:
    if worked.stages.warrant == WARRANT_VERSION:
        return ""
    wording = _("The record is from Warrant %(then)s and the cross-check ran on %(now)s, which may be why.")
    return wording % {"then": worked.stages.warrant, "now": WARRANT_VERSION}


def timeless(value: Any) -> Any:
    """Blank out times: the clock that deadlines were counted from cannot be reproduced exactly."""
    match value:
        case Record():
            return timeless(value.model_dump())
        case dict():
            return {key: timeless(each) for key, each in value.items()}
        case list() | tuple():
            return [timeless(each) for each in value]
    return "a time" if isinstance(value, datetime) else value
