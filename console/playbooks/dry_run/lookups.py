"""Decides which lookups in a dry run call the real back end."""

from dataclasses import dataclass, field

from django.contrib.auth.models import AnonymousUser

from console.models import User
from console.playbooks.demo_mode import is_demo
from console.playbooks.dry_run.actions import PendingLookup
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Observation
from turns.core.contracts.statuses import AttemptStatus
from turns.core.playbook.model import Playbook
from turns.core.playbook.tools import Tool
from turns.pipeline.dry_run.fakes import WithoutWrites
from turns.pipeline.ports import Tools
from turns.store import playbooks, switches


def may_look_up(user: User | AnonymousUser) -> bool:
    """Masking is not enough: a draft's author controls what counts as personal and what replies reveal."""
    return is_demo() or user.has_perm("turns.see_personal")


def trusted_reads(playbook: Playbook) -> frozenset[str]:
    """Reads defined exactly as in the active version, because a draft could label a write as a read."""
    if playbook.name not in playbooks.active_names():
        return frozenset()
    live = playbooks.playbook_of(playbooks.active_id(playbook.name)).tools
    return frozenset(
        name
        for name, tool in playbook.tools.items()
        if tool.effect == "read" and live.get(name) == tool and not switches.is_switched_off(name)
    )


@dataclass
class DryRunTools(WithoutWrites):
    site: Tools
    real: frozenset[str]
    answers: dict[str, Observation]
    unanswered: PendingLookup | None = None
    called: set[str] = field(default_factory=set)  # the tools that were really called

    def call(self, name: str, tool: Tool, arguments: dict[str, Value], key: str | None = None) -> Observation:
        if name in self.real:
            self.called.add(name)
            return self.site.call(name, tool, arguments)
        asked = PendingLookup(tool=name, arguments=arguments)
        if asked.key in self.answers:
            return self.answers[asked.key]
        self.unanswered = self.unanswered or asked
        return Observation(tool=name, arguments=arguments, status=AttemptStatus.UNKNOWN, error="unanswered")
