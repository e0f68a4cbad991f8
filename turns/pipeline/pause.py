"""Pause and resume writes. Conversations, reads and lookups continue during a pause."""

from turns.pipeline.restore import UNFINISHED
from turns.store import playbooks
from turns.store.models import AttemptRecord, Pause


class PauseError(Exception):
    pass


def pause(tool: str, reason: str) -> None:
    if len(reason) > (limit := Pause._meta.get_field("reason").max_length or 0):
        raise PauseError(f"The reason has {len(reason):,} characters; the limit is {limit}.")
    # A mistyped name would pause nothing but report success.
    if tool != Pause.EVERY_TOOL and tool not in (known := _write_tools()):
        raise PauseError(
            f"No playbook writes with {tool!r}. The tools that write: {', '.join(known) or 'none'}."
        )
    Pause.objects.get_or_create(tool=tool, defaults={"reason": reason})


def resume(tool: str) -> None:
    """Lift one tool's pause, or the pause on all. Neither lifts the other."""
    if UNFINISHED in Pause.objects.filter(tool=tool).values_list("reason", flat=True):
        raise PauseError("A restore was interrupted. Run `warrant restore --already-restored` first.")
    lifted, _ = Pause.objects.filter(tool=tool).delete()
    if not lifted and tool != Pause.EVERY_TOOL:
        raise PauseError(f"{tool} has no pause of its own.")


def _write_tools() -> list[str]:
    """Write tools of the active playbooks, and of older versions with an unsettled write."""
    active = (playbooks.active(name).playbook for name in playbooks.active_names())
    names = {name for playbook in active for name, tool in playbook.tools.items() if tool.effect == "write"}
    return sorted(names | set(AttemptRecord.objects.filter(settled_at=None).values_list("tool", flat=True)))
