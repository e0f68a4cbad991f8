"""The switches and their current settings."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from approvals.display import consequence_of
from turns.store import playbooks
from turns.store.models import AttemptRecord, ForcedApproval, Pause
from turns.store.switches import ToolMode, held_by, released_by

LISTED = 200


def describe_write(record: AttemptRecord) -> str:
    return consequence_of(record.write, playbooks.playbook_of(record.playbook_id))


@dataclass(frozen=True)
class Switch:
    name: str
    label: str
    about: str
    needs_approval: bool
    modes: tuple[ToolMode, ...]
    pause: Pause | None

    @cached_property
    def released_count(self) -> int:
        return released_by(self.name).count()

    @property
    def released(self) -> list[tuple[AttemptRecord, str]]:
        """The first of the writes that resuming will release, each with what it does."""
        return [(record, describe_write(record)) for record in released_by(self.name)[:LISTED]]

    @property
    def unlisted_count(self) -> int:
        return max(0, self.released_count - LISTED)

    @cached_property
    def still_held_count(self) -> int:
        return held_by(self.name).count() - self.released_count


def switches() -> list[Switch]:
    """The whole assistant, all writes, and then each tool."""
    pauses, approval_required = (
        Pause.objects.in_bulk(),
        set(ForcedApproval.objects.values_list("tool", flat=True)),
    )

    def switch(name: str, label: str, about: str, *, approvable: bool = False) -> Switch:
        modes = tuple(ToolMode) if approvable else (ToolMode.LIVE, ToolMode.PAUSED)
        return Switch(name, label, about, name in approval_required, modes, pauses.get(name))

    # A tool that no playbook has any more keeps its switch while that is set or a write is unsettled.
    unsettled = AttemptRecord.objects.filter(settled_at=None).values_list("tool", flat=True)
    writes = dict.fromkeys(pauses.keys() - {Pause.ASSISTANT, Pause.EVERY_TOOL}, False)
    writes |= dict.fromkeys({*approval_required, *unsettled}, True)
    for playbook in playbooks.active_names():
        for name, tool in playbooks.playbook_of(playbooks.active_id(playbook)).tools.items():
            writes[name] = writes.get(name, False) or tool.effect == "write"
    write = _("Writes. While it is paused, its writes wait.")
    read = _("Reads. While it is paused, customers are told that the records cannot be reached.")
    everything = _("While it is paused, each customer who writes goes to a person, and no write starts.")
    return [
        switch(Pause.ASSISTANT, _("The whole assistant"), everything),
        switch(Pause.EVERY_TOOL, _("All writes"), _("While they are paused, conversations and reads go on.")),
        *(
            switch(name, name, write if writes[name] else read, approvable=writes[name])
            for name in sorted(writes, key=lambda name: (not writes[name], name))
        ),
    ]
