"""How far each tool, and the assistant as a whole, is trusted at the moment."""

from enum import StrEnum

from django.db import transaction

from turns.store import statements
from turns.store.models import Caution, Pause


class ToolMode(StrEnum):
    LIVE = "live"
    APPROVE_EVERYTHING = "approve_everything"
    PAUSED = "paused"


@transaction.atomic
def set_mode(tool: str, mode: ToolMode, reason: str) -> None:
    switch(tool, off=mode is ToolMode.PAUSED, reason=reason)
    if mode is ToolMode.APPROVE_EVERYTHING:
        Caution.objects.get_or_create(tool=tool)
    elif mode is ToolMode.LIVE:
        Caution.objects.filter(tool=tool).delete()


def switch(name: str, *, off: bool, reason: str = "") -> None:
    """`name` is a tool, `Pause.EVERY_TOOL` for all writes, or `Pause.ASSISTANT`."""
    if off:
        Pause.objects.update_or_create(tool=name, defaults={"reason": reason})
    else:
        Pause.objects.filter(tool=name).delete()


def is_switched_off(name: str) -> bool:
    return bool(statements.run("SELECT 1 FROM turns_pause WHERE tool = %s", name))


def is_cautious(tool: str) -> bool:
    return bool(statements.run("SELECT 1 FROM turns_caution WHERE tool = %s", tool))


def is_paused(write_tool: str) -> bool:
    return Pause.objects.filter(tool__in=(write_tool, Pause.EVERY_TOOL, Pause.ASSISTANT)).exists()
