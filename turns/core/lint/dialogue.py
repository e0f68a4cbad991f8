"""Mistakes in the keys that spare a customer questions: `prefer`, `optional`, `current` and `offer`."""

from collections.abc import Collection, Iterable, Iterator

from turns.core.lint import uses
from turns.core.lint.names import Namespace
from turns.core.playbook.errors import KeyPath, Problem, did_you_mean
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Collect, Gate
from turns.core.reasons.lint import LintFix, LintReason


def dialogue_problems(names: Namespace) -> Iterator[Problem]:
    playbook = names.playbook
    picks = [name for name, slot in playbook.slots.items() if slot.type == "pick"]
    for name, task in playbook.tasks.items():
        yield from _not_among(("tasks", name, "prefer"), task.prefer, picks)
    for place, step in uses.written_steps(playbook):
        if isinstance(step, Collect):
            yield from _collect_problems(place, step, playbook)
        for code, condition in step.gate.items() if isinstance(step, Gate) else ():
            where = (*place, "gate", code, "offer")
            yield from _not_among(where, condition.offer, playbook.offered_tasks)
            if condition.offer and (condition.ask_again or condition.hand_over):
                yield Problem(where, LintReason.OFFER_AFTER_NO_REFUSAL(), LintFix.REMOVE_KEY(key="offer"))


def _collect_problems(place: KeyPath, step: Collect, playbook: Playbook) -> Iterator[Problem]:
    own = {name: playbook.slots[name] for name in step.names if name in playbook.slots}
    addresses = [name for name, slot in own.items() if (slot.type, slot.scope) == ("address", "request")]
    plain = [name for name, slot in own.items() if slot.type == "pick" and not (slot.fills or slot.for_each)]
    plain += own if all(slot.type == "id" for slot in own.values()) else ()
    yield from _not_among((*place, "current"), step.current, addresses)
    yield from _not_among((*place, "optional"), step.names if step.optional else (), plain)


def _not_among(place: KeyPath, given: Iterable[str], allowed: Collection[str]) -> Iterator[Problem]:
    key = str(place[-1])
    for name in given:
        if name not in allowed:
            fix = did_you_mean(name, allowed, LintFix.REMOVE_KEY(key=key))
            yield Problem(place, LintReason.KEY_DOES_NOT_APPLY(key=key, name=name), fix)
