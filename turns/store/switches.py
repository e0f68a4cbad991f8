"""Switches that pause a tool or the assistant, or make every write of a tool need approval."""

from enum import StrEnum

from django.db.models import QuerySet

from turns.core.contracts.statuses import AttemptStatus
from turns.store import statements
from turns.store.models import AttemptRecord, ForcedApproval, Pause


class ToolMode(StrEnum):
    """A tool has two settings, and each of these changes only one of them."""

    LIVE = "live"
    PAUSED = "paused"
    APPROVE_EVERYTHING = "approve_everything"
    APPROVE_BY_RULES = "approve_by_rules"


def set_mode(tool: str, mode: ToolMode, reason: str) -> None:
    if mode is ToolMode.APPROVE_EVERYTHING:
        ForcedApproval.objects.get_or_create(tool=tool)
    elif mode is ToolMode.APPROVE_BY_RULES:
        ForcedApproval.objects.filter(tool=tool).delete()
    else:
        switch(tool, off=mode is ToolMode.PAUSED, reason=reason)


def switch(name: str, *, off: bool, reason: str = "") -> None:
    """`name` is a tool, `Pause.EVERY_TOOL` for all writes, or `Pause.ASSISTANT`."""
    if off:
        Pause.objects.update_or_create(tool=name, defaults={"reason": reason})
    else:
        Pause.objects.filter(tool=name).delete()


def is_switched_off(name: str) -> bool:
    # SQL, because every turn asks: see `statements`.
    return bool(statements.run("SELECT 1 FROM turns_pause WHERE tool = %s", name))


def is_approval_forced(tool: str) -> bool:
    return bool(statements.select(ForcedApproval, "tool = %s", tool))


def is_paused(write_tool: str) -> bool:
    covering = (write_tool, Pause.EVERY_TOOL, Pause.ASSISTANT)
    return bool(statements.select(Pause, "tool IN (%s, %s, %s)", *covering))


def held_by(name: str) -> QuerySet[AttemptRecord]:
    """The writes that have not started and that this pause covers, longest wait first."""
    waiting = AttemptRecord.objects.filter(status=AttemptStatus.PENDING, started_at=None).order_by(
        "intended_at", "key"
    )
    return waiting if name in (Pause.EVERY_TOOL, Pause.ASSISTANT) else waiting.filter(tool=name)


def released_by(name: str) -> QuerySet[AttemptRecord]:
    """The writes that this pause holds and no other does."""
    others = set(Pause.objects.exclude(tool=name).values_list("tool", flat=True))
    if others & {Pause.EVERY_TOOL, Pause.ASSISTANT}:
        return AttemptRecord.objects.none()
    return held_by(name).exclude(tool__in=others)
