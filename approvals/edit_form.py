"""The form for editing a pending approval's arguments. The engine validates the edit again."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from approvals.available_actions import Viewer
from approvals.card import condition_of, condition_values
from approvals.display import show, shown
from approvals.limits import exceeds
from approvals.slot_form import SlotForm
from approvals.votes import OVER_LIMIT
from turns.core.contracts.base import Value
from turns.core.contracts.inputs import Refusal
from turns.core.playbook import steps
from turns.core.reasons.inputs import InputReason
from turns.core.reasons.reason import Reason
from turns.store.models import ApprovalRecord, Version
from turns.store.playbooks import playbook_of
from turns.translation import translate_reason


@dataclass(frozen=True)
class Difference:
    label: str
    before: str
    after: str


class EditForm(SlotForm):
    """Has no fields if the step marks nothing as editable."""

    def __init__(
        self, record: ApprovalRecord, viewer: Viewer, now: datetime, data: Mapping[str, Any] | None = None
    ) -> None:
        self.record, self.viewer, self.playbook = record, viewer, playbook_of(record.playbook_id)
        state = Version.objects.get(conversation_id=record.conversation_id, number=record.version).state
        request = state.request(record.scope)
        self.plan = self.playbook.plans[request.task] if request else ()
        step = self.plan[record.approval.write.step] if request else None
        editable = step.editable if isinstance(step, steps.Change) else ()
        super().__init__(self.playbook, editable, now, data)
        slots = state.slots | (request.slots if request else {})
        self.before = {name: slots[name].value if name in slots else None for name in editable}
        self.amount_slot = step.amount if isinstance(step, steps.Change) and step.amount in editable else None
        for name, value in self.before.items():
            self.fields[name].required = value is not None
            self.initial[name] = shown(self.playbook, name, value)

    @property
    def changes(self) -> dict[str, Value]:
        return {name: value for name, value in self.given.items() if value != self.before[name]}

    @property
    def differences(self) -> list[Difference]:
        return [
            Difference(
                self.playbook.label_of(name),
                shown(self.playbook, name, self.before[name]),
                shown(self.playbook, name, value),
            )
            for name, value in self.changes.items()
        ]

    def clean(self) -> None:
        if self.errors:
            return
        if not self.changes:
            self.add_error(None, _("Change a value first."))
        # A computed amount is known only to the engine, which also checks the limit.
        elif self.amount_slot in self.changes:
            write = self.record.approval.write.replace(amount=self.changes[self.amount_slot])
            if exceeds(write, self.viewer.limit):
                self._add_over_limit()

    def _add_over_limit(self) -> None:
        limit = show(str(self.viewer.limit), "money", self.playbook)
        words = _("With this, the running total is over your limit of %(limit)s.")
        self.add_error(self.amount_slot, words % {"limit": limit})

    @property
    def button(self) -> str:
        """The submit button's label, which says what the edit will do."""
        if not self.is_valid():
            return _("Propose a change")
        if self.amount_slot is None:
            return _("Propose this change to the customer")
        if set(self.changes) != {self.amount_slot}:
            return _("Propose this change; someone else must approve")
        before, after = self.before[self.amount_slot], self.changes[self.amount_slot]
        words = {"amount": shown(self.playbook, self.amount_slot, after)}
        if Decimal(str(after)) < Decimal(str(before)) and self.viewer.id not in self.record.approval.barred:
            return _("Lower to %(amount)s and approve, once the customer agrees") % words
        return _("Propose %(amount)s; someone else must approve") % words

    def add_refusal(self, refusal: Refusal) -> None:
        if refusal.code == OVER_LIMIT:
            self._add_over_limit()
            return
        gates = {
            code: each
            for step in self.plan
            if isinstance(step, steps.Gate)
            for code, each in step.gate.items()
        }
        why = refusal.why
        code = (
            why.params["code"]
            if isinstance(why, Reason) and why.template is InputReason.GATE_BLOCKS_EDIT
            else ""
        )
        first = next(iter(self.changes))
        if code not in gates:
            self.add_error(first, translate_reason(refusal.why))
            return
        words = _("The playbook does not allow this: %(rule)s.") % {"rule": code.replace("_", " ").lower()}
        field = next((name for name in gates[code].ask_again if name in self.changes), first)
        edited = {self.playbook.label_of(name) for name in self.changes}
        seen = condition_values(condition_of(self.record, code), self.playbook)
        facts = [f"{line.label.capitalize()}: {line.value}" for line in seen if line.label not in edited]
        self.add_error(field, " ".join([words, *facts]))
