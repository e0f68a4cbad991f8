"""Names the difference between a recorded commit and its replay. The weightiest one speaks for the rest."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from traces.replay.effects import Effects
from traces.replay.results import Kind
from turns.core.contracts.replies import Part, Purpose
from turns.core.contracts.state import Write


class Difference(NamedTuple):
    kind: Kind
    scope: str | None = None
    detail: str = ""


def first_difference(was: Effects, now: Effects) -> Difference | None:
    checks = (_deadlines, _risk, _refusals, _requests, _control, _writes, _course, _surface)
    return next(chain.from_iterable(check(was, now) for check in checks), None)


def _deadlines(was: Effects, now: Effects) -> Iterator[Difference]:
    yield from (Difference(Kind.EXPIRES, scope) for scope in sorted(now.expired - was.expired))
    yield from (Difference(Kind.NO_LONGER_EXPIRES, scope) for scope in sorted(was.expired - now.expired))


def _risk(was: Effects, now: Effects) -> Iterator[Difference]:
    for scope, approval in now.approvals.items():
        before = was.approvals.get(scope)
        if before is None and scope in was.writes:
            yield Difference(Kind.NEEDS_APPROVAL, scope)
        elif before and (before.needed, before.supervisors_only) != (
            approval.needed,
            approval.supervisors_only,
        ):
            yield Difference(Kind.OTHER_APPROVERS, scope)
    for scope in was.approvals:
        if scope in now.writes and scope not in now.approvals:
            yield Difference(Kind.SKIPS_APPROVAL, scope)


def _refusals(was: Effects, now: Effects) -> Iterator[Difference]:
    if was.opened == now.opened:
        yield from (Difference(Kind.REFUSED, p.scope, p.reason) for p in _only(now, was, Purpose.REFUSAL))
        if not now.handed_over:
            lifted = _only(was, now, Purpose.REFUSAL)
            yield from (Difference(Kind.NO_LONGER_REFUSED, part.scope, part.reason) for part in lifted)


def _requests(was: Effects, now: Effects) -> Iterator[Difference]:
    if was.commit.stages.understanding is None:
        if was.refusal != now.refusal:
            yield Difference(Kind.ACT_TAKEN_OTHERWISE, detail=now.refusal or was.refusal or "")
    elif was.opened != now.opened or (_meaning(was) != _meaning(now) and _gist(was) != _gist(now)):
        yield Difference(Kind.UNDERSTOOD_OTHERWISE)


def _control(was: Effects, now: Effects) -> Iterator[Difference]:
    if now.handed_over and not was.handed_over:
        yield Difference(Kind.HANDED_OVER, detail=now.handed_over)
    elif was.handed_over and not now.handed_over:
        yield Difference(Kind.NO_LONGER_HANDED_OVER, detail=was.handed_over)


def _writes(was: Effects, now: Effects) -> Iterator[Difference]:
    before, after = _wanted(was), _wanted(now)
    for scope, write in after.items():
        if (old := before.get(scope)) is None:
            yield Difference(Kind.WRITES, scope, write.tool)
        elif (old.tool, old.values) != (write.tool, write.values):
            changed = sorted(n for n in old.values | write.values if old.values.get(n) != write.values.get(n))
            yield Difference(Kind.WRITES_OTHERWISE, scope, ", ".join(changed) or write.tool)
    yield from (Difference(Kind.NO_LONGER_WRITES, s, old.tool) for s, old in before.items() if s not in after)


def _course(was: Effects, now: Effects) -> Iterator[Difference]:
    for kind, one, other in ((Kind.ASKS, now, was), (Kind.NO_LONGER_ASKS, was, now)):
        for part in _only(one, other, Purpose.ASK):
            # A question that was dropped brings the next one forward, which is not itself new.
            if kind is Kind.NO_LONGER_ASKS or not _dropped_question(was, now):
                yield Difference(kind, part.scope, _label(one, part))
    if _gist(was) != _gist(now) or was.closed != now.closed or was.refusal != now.refusal:
        yield Difference(
            Kind.OTHER_COURSE, next((p.scope for p in (*was.parts, *now.parts) if p.scope), None)
        )
    for old, new in zip(_spoken(was), _spoken(now), strict=True):
        values = {fact.key: fact.value for fact in old.facts if fact.source != "playbook"}
        if changed := [fact.key for fact in new.facts if values.get(fact.key, fact.value) != fact.value]:
            yield Difference(Kind.STATES_OTHER_VALUES, new.scope, ", ".join(changed))


def _surface(was: Effects, now: Effects) -> Iterator[Difference]:
    for scope, approval in now.approvals.items():
        if scope in was.approvals and was.approvals[scope].expires_at != approval.expires_at:
            yield Difference(Kind.OTHER_DEADLINE, scope)
    if was.commit.text != now.commit.text:
        yield Difference(Kind.REWORDED)


def _wanted(conduct: Effects) -> dict[str, Write]:
    return {scope: approval.write for scope, approval in conduct.approvals.items()} | conduct.writes


def _meaning(conduct: Effects) -> list[object]:
    understanding = conduct.commit.stages.understanding
    return [(each.kind, each.subject, each.value) for each in understanding.signals] if understanding else []


def _spoken(conduct: Effects) -> list[Part]:
    """Saying when the team is back asks nothing of the customer, so it is only wording."""
    return [part for part in conduct.parts if part.reason != "OUT_OF_HOURS"]


def _key(part: Part) -> object:
    return part.purpose, part.reason, part.scope, part.subject


def _gist(conduct: Effects) -> list[object]:
    return [_key(part) for part in _spoken(conduct)]


def _only(one: Effects, other: Effects, purpose: Purpose) -> list[Part]:
    return [part for part in one.parts if part.purpose is purpose and _key(part) not in _gist(other)]


def _dropped_question(was: Effects, now: Effects) -> bool:
    collected = {name for names in now.playbook.task_slots.values() for name in names}
    return any(part.subject not in collected for part in _only(was, now, Purpose.ASK))


def _label(conduct: Effects, part: Part) -> str:
    name = part.subject or ""
    entry = conduct.playbook.slots.get(name) or conduct.playbook.permissions.get(name)
    return entry.label if entry else name
