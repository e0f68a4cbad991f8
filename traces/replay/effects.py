"""The effects of one commit that a customer, an approver or another system can see."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TypeVar

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from turns.core.contracts import events as e
from turns.core.contracts.replies import Part
from turns.core.contracts.state import Approval, Write
from turns.core.contracts.statuses import ApprovalStatus, ControlMode, Lifecycle
from turns.core.playbook.model import Playbook
from turns.core.playbook.placeholders import PLACEHOLDER
from turns.core.values.masking import mask_text
from turns.store.commit import Commit

_Event = TypeVar("_Event")
_AMOUNT = re.compile(r"[0-9]{1,7}\.[0-9]{2}")


@dataclass(frozen=True)
class Effects:
    commit: Commit
    playbook: Playbook

    def events(self, kind: type[_Event]) -> list[_Event]:
        return [event for event in self.commit.events if isinstance(event, kind)]

    @cached_property
    def approvals(self) -> dict[str, Approval]:
        return {event.scope: event.approval for event in self.events(e.Propose)}

    @cached_property
    def writes(self) -> dict[str, Write]:
        return {event.scope: event.attempt.write for event in self.events(e.CreateIntent)}

    @cached_property
    def expired(self) -> set[str]:
        return {event.scope for event in self.events(e.EndApproval) if event.status is ApprovalStatus.EXPIRED}

    @cached_property
    def opened(self) -> dict[str, str]:
        return {event.scope: event.task for event in self.events(e.Open)}

    @cached_property
    def closed(self) -> dict[str, Lifecycle]:
        return {event.scope: event.lifecycle for event in self.events(e.Close)}

    @cached_property
    def handed_over(self) -> str | None:
        return next(
            (each.reason for each in self.events(e.ChangeControl) if each.mode is ControlMode.PERSON), None
        )

    @cached_property
    def refusal(self) -> str | None:
        if self.events(e.VetoDraft):
            return "REPLY_VETOED"
        return self.commit.stages.refusal.code if self.commit.stages.refusal else None

    @cached_property
    def blocked(self) -> dict[str, str]:
        """By scope, the reason for which an agent's call was stopped."""
        return {event.scope: event.reasons[0].code for event in self.events(e.BlockCall)}

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.commit.stages.planned_parts

    def task_label(self, scope: str | None) -> str:
        request = self.commit.base.request(scope)
        task = request.task if request else self.opened.get(scope or "")
        return self.playbook.tasks[task].label if task in self.playbook.tasks else ""

    def amounts(self, personal: Collection[str]) -> set[str]:
        """The amounts in the commit as displayed, except those that are masked for engineers."""
        writes = (*self.writes.values(), *(approval.write for approval in self.approvals.values()))
        facts = chain(*(part.facts for part in self.parts), *(write.facts for write in writes))
        shown = {fact.display for fact in facts if _AMOUNT.fullmatch(str(fact.value))}
        return {each for each in shown if mask_text(each, personal) == each}

    def describe(self, amounts: Collection[str]) -> str:
        """Fill in only these amounts. They must come from the record, because a draft playbook could
        declare a personal number to be an amount.
        """
        acts = [
            ngettext("[%(count)d approver for %(tool)s]", "[%(count)d approvers for %(tool)s]", each.needed)
            % {"count": each.needed, "tool": each.write.tool}
            for each in self.approvals.values()
        ]
        acts += [_("[calls %(tool)s]") % {"tool": write.tool} for write in self.writes.values()]
        acts += [_("[input refused: %(code)s]") % {"code": self.refusal}] if self.refusal else []
        acts += [_("[call blocked: %(code)s]") % {"code": code} for code in self.blocked.values()]
        return " ".join([*acts, *(_template(part, amounts) for part in self.parts)]) or _("[nothing]")


def _template(part: Part, amounts: Collection[str]) -> str:
    shown = {fact.key: fact.display for fact in part.facts if fact.display in amounts}
    return PLACEHOLDER.sub(lambda match: shown.get(match[1], match[0]), part.phrasings[0])
