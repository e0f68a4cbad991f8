"""Withdraw a request by the thing that it is about, as in "never mind the kettle". Only lookups can tell."""

import re
from collections.abc import Iterator

from turns.core.contracts.base import Span, Value
from turns.core.contracts.evidence import Words, evidence_id
from turns.core.contracts.extraction import Doubt, Signal, SignalKind, Understanding
from turns.core.contracts.menus import picks_in
from turns.core.contracts.state import UNKNOWN_SLOT, Request
from turns.core.engine.context import TurnContext
from turns.core.playbook.steps import Collect
from turns.core.values.stems import terms_of
from turns.core.values.text import clauses, fold, overlap
from turns.core.values.withdrawal_words import called_off_things, only_calls_off

_MAX_CLAUSES = 20
_NAME_FIELD = re.compile(r"(?i)(?:item|product|service)?_?(?:name|title)|item|product|service|名称|商品")
_BEFORE_TRAITS = re.compile(r"[^,(]*")
_DECIDED = (SignalKind.WITHDRAW, SignalKind.AFFIRM)


def with_called_off_items(context: TurnContext, understanding: Understanding, text: str) -> Understanding:
    """Adds a withdrawal, unless the rest of the message goes on with that request."""
    spans = clauses(text)[:_MAX_CLAUSES] if context.state.requests else []
    is_in_doubt = len(spans) > 1 and any(each.doubt is not Doubt.INVALID for each in understanding.unresolved)
    if is_in_doubt or any(signal.kind in _DECIDED for signal in understanding.signals):
        return understanding
    for span in spans:
        request = request_called_off(context, text[slice(*span)])
        if request and not (
            _goes_on(context, understanding, request, span) or _has_unread_words(understanding, text)
        ):
            name = evidence_id(context.input, len(understanding.evidence) + 1)
            understanding = understanding.replace(
                signals=(Signal(kind=SignalKind.WITHDRAW, evidence=name), *understanding.signals),
                evidence=(*understanding.evidence, Words(id=name, quote=text[slice(*span)], span=span)),
                unresolved=(),
            )
    return understanding


def request_called_off(context: TurnContext, clause: str) -> Request | None:
    """None unless exactly one open request holds the things called off, and nothing stays on its list."""
    things = called_off_things(fold(clause))
    found = [r for r in context.state.requests if any(_holds(context, r, thing) for thing in things)]
    if len(found) != 1 or not all(_holds(context, found[0], thing) for thing in things):
        return None
    listed = _list_of(context, found[0])
    is_emptied = listed and all(any(_is_named(name, thing) for thing in things) for name in listed)
    return found[0] if listed is None or is_emptied else None


def results_about(context: TurnContext, request: Request) -> list[Value]:
    """What its lookups show, without the other records that were listed to choose from."""
    seen = (context.observations[each.evidence] for each in request.readings.values())
    ids = _ids_of(context, request)
    return [each.result for each in seen if not ids or any(value in ids for value in each.arguments.values())]


def _ids_of(context: TurnContext, request: Request) -> list[Value]:
    slots = context.playbook.slots
    return [held.value for name, held in request.slots.items() if slots[name].type == "id" and held.value]


def _goes_on(context: TurnContext, understanding: Understanding, request: Request, clause: Span) -> bool:
    spans = {words.id: words.span for words in understanding.evidence}
    own = context.playbook.task_slots[request.task]
    is_another = any(signal.kind is SignalKind.START for signal in understanding.signals)

    def goes_on(signal: Signal) -> bool:
        if overlap(spans.get(signal.evidence, clause), clause):
            return signal.kind is SignalKind.INFORM
        if signal.kind is SignalKind.START:
            return signal.subject == request.task
        return signal.subject in own and not is_another

    return any(map(goes_on, understanding.signals))


def _has_unread_words(understanding: Understanding, text: str) -> bool:
    """They may say what is meant in the thing's place: "never mind the lamp, the desk is what broke"."""
    read = [words.span for words in understanding.evidence]
    unread = (span for span in clauses(text) if not any(overlap(each, span) for each in read))
    return not all(only_calls_off(fold(text[slice(*span)])) for span in unread)


def _list_of(context: TurnContext, request: Request) -> list[str] | None:
    """The labels of what has been picked, if the task asks the customer to pick several."""
    playbook = context.playbook
    steps = (step for step in playbook.plans[request.task] if isinstance(step, Collect) and not step.optional)
    lists = [
        name for step in steps for name in step.names if name in playbook.slots and playbook.slots[name].many
    ]
    picks = (pick for name in lists for pick in picks_in(request.slots.get(name, UNKNOWN_SLOT).value))
    return [pick["label"] for pick in picks] if lists else None


def _holds(context: TurnContext, request: Request, thing: str) -> bool:
    slots = context.playbook.slots
    if any(slots[name].type == "text" and fold(str(s.value)) == thing for name, s in request.slots.items()):
        return True
    shown = _names_in(results_about(context, request)) if _ids_of(context, request) else ()
    return any(_is_named(name, thing) for name in _list_of(context, request) or shown)


def _names_in(value: Value, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _names_in(each, name)
    elif isinstance(value, list):
        for each in value:
            yield from _names_in(each, key)
    elif isinstance(value, str) and _NAME_FIELD.fullmatch(key):
        yield value


def _is_named(name: str, thing: str) -> bool:
    """By its last word, so that a desk lamp is a lamp and no desk."""
    name = _BEFORE_TRAITS.findall(fold(name))[0].strip()
    return terms_of(thing)[-1:] == terms_of(name)[-1:] != () if thing.isascii() else name.endswith(thing)
