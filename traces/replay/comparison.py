"""Finds the most important difference between a recorded commit and its replay."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from traces.replay.effects import Effects
from traces.replay.results import DivergenceKind
from turns.core.contracts.replies import Part, Purpose
from turns.core.contracts.state import Write


class Difference(NamedTuple):
    kind: DivergenceKind
    scope: str | None = None
    detail: str = ""


def first_difference(recorded: Effects, replayed: Effects) -> Difference | None:
    checks = (_deadlines, _approvals, _refusals, _requests, _control, _writes, _flow, _minor)
    return next(chain.from_iterable(check(recorded, replayed) for check in checks), None)


def _deadlines(recorded: Effects, replayed: Effects) -> Iterator[Difference]:
    yield from (
        Difference(DivergenceKind.EXPIRES, scope) for scope in sorted(replayed.expired - recorded.expired)
    )
    yield from (
        Difference(DivergenceKind.NO_LONGER_EXPIRES, scope)
        for scope in sorted(recorded.expired - replayed.expired)
    )


def _approvals(recorded: Effects, replayed: Effects) -> Iterator[Difference]:
    for scope, approval in replayed.approvals.items():
        before = recorded.approvals.get(scope)
        if before is None and scope in recorded.writes:
            yield Difference(DivergenceKind.NEEDS_APPROVAL, scope)
        elif before and (before.needed, before.supervisors_only) != (
            approval.needed,
            approval.supervisors_only,
        ):
            yield Difference(DivergenceKind.OTHER_APPROVERS, scope)
    for scope in recorded.approvals:
        if scope in replayed.writes and scope not in replayed.approvals:
            yield Difference(DivergenceKind.SKIPS_APPROVAL, scope)


def _refusals(recorded: Effects, replayed: Effects) -> Iterator[Difference]:
    for kind, one, other in (
        (DivergenceKind.REFUSED, replayed, recorded),
        (DivergenceKind.NO_LONGER_REFUSED, recorded, replayed),
    ):
        yield from (Difference(kind, *each) for each in sorted(one.blocked.items() - other.blocked.items()))
    if recorded.opened == replayed.opened:
        yield from (
            Difference(DivergenceKind.REFUSED, p.scope, p.reason)
            for p in _only(replayed, recorded, Purpose.REFUSAL)
        )
        if not replayed.handed_over:
            lifted = _only(recorded, replayed, Purpose.REFUSAL)
            yield from (
                Difference(DivergenceKind.NO_LONGER_REFUSED, part.scope, part.reason) for part in lifted
            )


def _requests(recorded: Effects, replayed: Effects) -> Iterator[Difference]:
    if recorded.commit.stages.understanding is None:
        if recorded.refusal != replayed.refusal:
            yield Difference(
                DivergenceKind.ACT_TAKEN_OTHERWISE, detail=replayed.refusal or recorded.refusal or ""
            )
    elif recorded.opened != replayed.opened or (
        _meaning(recorded) != _meaning(replayed) and _signature(recorded) != _signature(replayed)
    ):
        yield Difference(DivergenceKind.UNDERSTOOD_OTHERWISE)


def _control(recorded: Effects, replayed: Effects) -> Iterator[Difference]:
    if replayed.handed_over and not recorded.handed_over:
        yield Difference(DivergenceKind.HANDED_OVER, detail=replayed.handed_over)
    elif recorded.handed_over and not replayed.handed_over:
        yield Difference(DivergenceKind.NO_LONGER_HANDED_OVER, detail=recorded.handed_over)


def _writes(recorded: Effects, replayed: Effects) -> Iterator[Difference]:
    before, after = _intended_writes(recorded), _intended_writes(replayed)
    for scope, write in after.items():
        if (old := before.get(scope)) is None:
            yield Difference(DivergenceKind.WRITES, scope, write.tool)
        elif (old.tool, old.values) != (write.tool, write.values):
            changed = sorted(n for n in old.values | write.values if old.values.get(n) != write.values.get(n))
            yield Difference(DivergenceKind.WRITES_OTHERWISE, scope, ", ".join(changed) or write.tool)
    yield from (
        Difference(DivergenceKind.NO_LONGER_WRITES, s, old.tool)
        for s, old in before.items()
        if s not in after
    )


def _flow(recorded: Effects, replayed: Effects) -> Iterator[Difference]:
    for kind, one, other in (
        (DivergenceKind.ASKS, replayed, recorded),
        (DivergenceKind.NO_LONGER_ASKS, recorded, replayed),
    ):
        for part in _only(one, other, Purpose.ASK):
            # Removing a question brings the next one forward. Do not report that one as new.
            if kind is DivergenceKind.NO_LONGER_ASKS or not _dropped_question(recorded, replayed):
                yield Difference(kind, part.scope, one.playbook.label_of(part.subject or ""))
    if (
        _signature(recorded) != _signature(replayed)
        or recorded.closed != replayed.closed
        or recorded.refusal != replayed.refusal
    ):
        yield Difference(
            DivergenceKind.OTHER_COURSE,
            next((p.scope for p in (*recorded.parts, *replayed.parts) if p.scope), None),
        )
    for old, new in zip(_significant_parts(recorded), _significant_parts(replayed), strict=True):
        values = {fact.key: fact.value for fact in old.facts if fact.source != "playbook"}
        if changed := [fact.key for fact in new.facts if values.get(fact.key, fact.value) != fact.value]:
            yield Difference(DivergenceKind.STATES_OTHER_VALUES, new.scope, ", ".join(changed))


def _minor(recorded: Effects, replayed: Effects) -> Iterator[Difference]:
    for scope, approval in replayed.approvals.items():
        if scope in recorded.approvals and recorded.approvals[scope].expires_at != approval.expires_at:
            yield Difference(DivergenceKind.OTHER_DEADLINE, scope)
    if recorded.commit.text != replayed.commit.text:
        yield Difference(DivergenceKind.REWORDED)


def _intended_writes(effects: Effects) -> dict[str, Write]:
    return {scope: approval.write for scope, approval in effects.approvals.items()} | effects.writes


def _meaning(effects: Effects) -> list[object]:
    understanding = effects.commit.stages.understanding
    return [(each.kind, each.subject, each.value) for each in understanding.signals] if understanding else []


def _significant_parts(effects: Effects) -> list[Part]:
    """The out-of-hours notice asks nothing of the customer, so it counts only as wording."""
    return [part for part in effects.parts if part.reason != "OUT_OF_HOURS"]


def _key(part: Part) -> object:
    return part.purpose, part.reason, part.scope, part.subject


def _signature(effects: Effects) -> list[object]:
    return [_key(part) for part in _significant_parts(effects)]


def _only(one: Effects, other: Effects, purpose: Purpose) -> list[Part]:
    return [part for part in one.parts if part.purpose is purpose and _key(part) not in _signature(other)]


def _dropped_question(recorded: Effects, replayed: Effects) -> bool:
    collected = {name for names in replayed.playbook.task_slots.values() for name in names}
    return any(part.subject not in collected for part in _only(recorded, replayed, Purpose.ASK))
