"""A field for each slot that a supervisor may change at one version."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from console.conversations.labels import shown, task_label
from console.conversations.sending import TextField
from turns.contracts.inputs import Change
from turns.contracts.state import UNKNOWN_SLOT, SlotState, State
from turns.contracts.vocabulary import SlotStatus
from turns.engine.machine import is_sent
from turns.playbook.slot_values import BadValue, parse_value
from turns.store.playbooks import playbook_of


@dataclass(frozen=True)
class Target:
    scope: str | None
    slot: str
    now: SlotState

    @property
    def field(self) -> str:
        return f"{self.scope or 'conversation'}-{self.slot}"

    @property
    def clear_field(self) -> str:
        return f"clear-{self.field}"


class CorrectionForm(forms.Form):
    """A field counts as changed against the version that it was shown with, never against a newer one."""

    base_version = forms.IntegerField(widget=forms.HiddenInput)
    reason = TextField(
        label=gettext_lazy("Reason for the correction"),
        help_text=gettext_lazy("Kept in the history with your name. The customer does not see it."),
        error_messages={"required": gettext_lazy("Say why this is being corrected.")},
        widget=forms.Textarea({"rows": 2}),
    )

    def __init__(self, state: State, now: datetime, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data, initial={"base_version": state.version})
        self.state, self.playbook = state, playbook_of(state.playbook)
        self.today = now.astimezone(ZoneInfo(self.playbook.timezone)).date()
        self.changes: list[Change] = []
        self.targets = list(self._targets())
        for target in self.targets:
            self.fields[target.field] = self._field(target)
            if target.now.status is SlotStatus.DECLINED:
                label = _("The customer declined this. Clear that, so that it may be asked for again.")
                self.fields[target.clear_field] = forms.BooleanField(label=label, required=False)

    def sections(self) -> Iterator[tuple[str, bool, list[tuple[forms.BoundField, forms.BoundField | None]]]]:
        """Each heading, whether its write has started, and its fields with their boxes for clearing."""
        owners: list[tuple[str | None, str, bool]] = [(None, _("Conversation"), False)]
        for request in self.state.requests:
            label = f"{task_label(self.playbook, request.task)} · {request.scope}"
            owners.append((request.scope, label, is_sent(request)))
        for scope, label, sent in owners:
            fields = [
                (self[target.field], self[target.clear_field] if target.clear_field in self.fields else None)
                for target in self.targets
                if target.scope == scope
            ]
            if fields or sent:
                yield label, sent, fields

    def clean(self) -> None:
        for target in self.targets:
            typed = self._typed(target)
            if target.field in self.errors or (
                typed is None and not self.cleaned_data.get(target.clear_field)
            ):
                continue
            slot = self.playbook.slots[target.slot]
            try:
                if not typed or parse_value(slot, typed, self.playbook, self.today) != target.now.value:
                    self.changes.append(Change(scope=target.scope, slot=target.slot, value=typed or None))
            except BadValue as bad:
                self.add_error(target.field, str(bad))
        if not self.changes and not self.errors:
            self.add_error(None, _("No value differs from what the conversation holds."))

    def moved_to(self, state: State, now: datetime) -> tuple["CorrectionForm", list[tuple[str, str]]]:
        """The same edits on a newer version, and the label and text of each that has no field there."""
        data = {name: field.initial for name, field in CorrectionForm(state, now).fields.items()}
        data |= {"base_version": state.version, "reason": self.data.get("reason", "")}
        lost = []
        for target in self.targets:
            if target.clear_field in data:
                data[target.clear_field] = self.data.get(target.clear_field)
            if (typed := self._typed(target)) is None:
                continue
            if target.field in data:
                data[target.field] = typed
            else:
                lost.append((self.playbook.slots[target.slot].label, typed))
        return CorrectionForm(state, now, data), lost

    def _typed(self, target: Target) -> str | None:
        """What was put in place of the value shown, or None if that was left alone."""
        typed: str | None = self.data.get(target.field)
        if typed is None or typed.strip() == self.fields[target.field].initial:
            return None
        return typed.strip()

    def _targets(self) -> Iterator[Target]:
        slots = self.playbook.slots
        for name in slots:
            if slots[name].scope == "conversation":
                yield Target(None, name, self.state.slots.get(name, UNKNOWN_SLOT))
        for request in self.state.requests:
            for name in self.playbook.task_slots[request.task]:
                if slots[name].scope == "request" and not is_sent(request):
                    yield Target(request.scope, name, request.slots.get(name, UNKNOWN_SLOT))

    def _field(self, target: Target) -> forms.Field:
        slot = self.playbook.slots[target.slot]
        # On one line, as a browser would hand it back.
        current = " ".join(shown(self.playbook, target.slot, target.now.value).split())
        edited = self.data.get(target.field, current) != current
        options = [("", _("Not set")), *((option, option) for option in slot.options)]
        return forms.CharField(
            label=capfirst(slot.label),
            required=False,
            initial=current,
            help_text=_("Now: %(value)s") % {"value": current} if current and edited else "",
            widget=forms.Select(choices=options)
            if slot.options
            else forms.TextInput({"autocomplete": "off"}),
        )
