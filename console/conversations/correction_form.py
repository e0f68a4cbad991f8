"""The correction form: a field for each value that a supervisor may change in one state version."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from approvals.display import shown
from approvals.submit import TextField
from console.conversations.labels import task_label
from turns.core.contracts.inputs import Change, Correction, Operator
from turns.core.contracts.state import UNKNOWN_SLOT, Request, SlotState, State
from turns.core.contracts.statuses import SlotStatus
from turns.core.engine.state_machine import is_sent
from turns.core.picks.staff_entry import entered_pick
from turns.core.playbook.slot_values import BadValue, parse_value
from turns.store.playbooks import playbook_of
from turns.store.queries import all_requests

_PERMISSIONS = {"": None, "granted": True, "refused": False}
_OWN_FIELDS = ("base_version", "reason")


@dataclass(frozen=True)
class Target:
    scope: str | None
    slot: str
    now: SlotState

    @property
    def field(self) -> str:
        return f"{self.scope or 'conversation'}-{self.slot}"

    @property
    def declined_field(self) -> str:
        return f"declined-{self.field}"


@dataclass(frozen=True)
class Section:
    heading: str
    is_sent: bool
    fields: list[tuple[forms.BoundField, forms.BoundField | None]]
    boxes: list[forms.BoundField]
    is_closed: bool = False


class CorrectionForm(forms.Form):
    """Changes are detected against the version that the form was rendered from, never a newer one."""

    base_version = forms.IntegerField(widget=forms.HiddenInput)
    reason = TextField(
        label=gettext_lazy("Reason for the correction"),
        help_text=gettext_lazy("Kept in the history with your name. The customer does not see it."),
        error_messages={"required": gettext_lazy("Say why this is being corrected.")},
        widget=forms.Textarea({"rows": 2}),
    )

    def __init__(self, state: State, now: datetime, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data, initial={"base_version": state.version})
        self.state, self.playbook, self.now = state, playbook_of(state.playbook), now
        self.changes: list[Change] = []
        self.requests = [request for request in state.requests if not is_sent(request)]
        # Only those that wrote something, since nothing rests on the values of the others.
        self.closed = [
            request
            for request in all_requests(state)
            if state.has_closed(request.scope) and (is_sent(request) or request.floor)
        ]
        self.targets = list(self._targets())
        for target in self.targets:
            self.fields[target.field] = self._field(target)
            declined = target.now.status is SlotStatus.DECLINED
            self.fields[target.declined_field] = _box(_("The customer declined to give this"), declined)
        for name, permission in self.playbook.permissions.items():
            self.fields[f"permission-{name}"] = self._permission_field(name, permission.label)
        for request in self.requests:
            if request.confirmation:
                self.fields[f"unconfirm-{request.scope}"] = _box(_("Withdraw the customer's confirmation"))
            self.fields[f"close-{request.scope}"] = _box(_("Close this request: it was misread"))
        tasks = [(name, capfirst(task.label)) for name, task in self.playbook.offered_tasks.items()]
        self.fields["start"] = forms.ChoiceField(
            label=_("Start the right request"), required=False, initial="", choices=[("", _("None")), *tasks]
        )

    def sections(self) -> Iterator[Section]:
        permissions = [(self[f"permission-{name}"], None) for name in self.playbook.permissions]
        if fields := [*self._slot_fields(None), *permissions]:
            yield Section(_("Conversation"), False, fields, [])
        for request in self.state.requests:
            heading = f"{task_label(self.playbook, request.task)} · {request.scope}"
            boxes = [
                self[name]
                for act in ("unconfirm", "close")
                if (name := f"{act}-{request.scope}") in self.fields
            ]
            yield Section(heading, is_sent(request), self._slot_fields(request.scope), boxes)
        for request in self.closed:
            if fields := self._slot_fields(request.scope):
                heading = f"{task_label(self.playbook, request.task)} · {request.scope}"
                yield Section(heading, False, fields, [], is_closed=True)

    def clean(self) -> None:
        self.changes = [change for target in self.targets if (change := self._change(target))]
        if not self.errors and not (
            self.changes
            or self._permissions()
            or self._ticked("unconfirm", "close")
            or self.cleaned_data["start"]
        ):
            self.add_error(None, _("No value was changed."))

    def correction(self, by: Operator) -> Correction:
        return Correction(
            base_version=self.state.version,
            reason=self.cleaned_data["reason"],
            changes=tuple(self.changes),
            permissions=self._permissions(),
            unconfirm=self._ticked("unconfirm"),
            close=self._ticked("close"),
            start=self.cleaned_data["start"] or None,
            by=by,
        )

    def rebased_on(self, state: State) -> tuple["CorrectionForm", list[tuple[str, str]]]:
        """Reapply the edits to a newer version. Also return (label, text) of those that no longer apply."""
        data = CorrectionForm(state, self.now)._shown() | {"reason": self.data.get("reason", "")}
        edits = {name: self.cleaned_data[name] for name in self._shown() if self._is_edited(name)}
        # An edit of an open request was not meant to correct a closed one.
        closed = [
            each for each in self.targets if self.state.request(each.scope) and state.has_closed(each.scope)
        ]
        kept = data.keys() - {name for each in closed for name in (each.field, each.declined_field)}
        lost = [
            (str(self.fields[name].label), "✓" if edit is True else edit)
            for name, edit in edits.items()
            if name not in kept
        ]
        data |= {name: edit for name, edit in edits.items() if name in kept}
        return CorrectionForm(state, self.now, data), lost

    def with_values_of(self, earlier: State) -> "CorrectionForm":
        """A form prefilled with an earlier version's values, for the fields that both versions have."""
        then = CorrectionForm(earlier, self.now)._shown()
        reason = _("Bring back the values of version %(number)d.") % {"number": earlier.version}
        data = self._shown() | then | {"base_version": self.state.version, "reason": reason}
        return CorrectionForm(self.state, self.now, data)

    def _shown(self) -> dict[str, Any]:
        return {name: self.get_initial_for_field(field, name) for name, field in self.fields.items()}

    def _is_edited(self, name: str) -> bool:
        is_box = isinstance(self.fields[name], forms.BooleanField)
        sent = name not in _OWN_FIELDS and name in self.cleaned_data and (is_box or name in self.data)
        return sent and self.cleaned_data[name] != self.fields[name].initial

    def _change(self, target: Target) -> Change | None:
        change = Change(scope=target.scope, slot=target.slot, value=None)
        typed = self.cleaned_data[target.field] if self._is_edited(target.field) else None
        if self._is_edited(target.declined_field) and not typed:
            return change.replace(declined=self.cleaned_data[target.declined_field])
        if self._is_edited(target.declined_field) and self.cleaned_data[target.declined_field]:
            self.add_error(target.field, _("Give a value or mark it as declined, not both."))
            return None
        if not typed:
            return None if typed is None else change
        today = self.playbook.date_at(self.now)
        try:
            value = parse_value(slot := self.playbook.slots[target.slot], typed, self.playbook, today)
            if slot.type == "pick":
                value = entered_pick(
                    self.playbook, self.state.request(target.scope), target.slot, typed, value
                )
        except BadValue as bad:
            self.add_error(target.field, str(bad))
            return None
        return change.replace(value=typed) if value != target.now.value else None

    def _permissions(self) -> dict[str, bool | None]:
        fields = {name: f"permission-{name}" for name in self.playbook.permissions}
        return {
            name: _PERMISSIONS[self.cleaned_data[field]]
            for name, field in fields.items()
            if self._is_edited(field)
        }

    def _ticked(self, *acts: str) -> tuple[str, ...]:
        return tuple(
            r.scope for r in self.requests if any(self.cleaned_data.get(f"{act}-{r.scope}") for act in acts)
        )

    def _slot_fields(self, scope: str | None) -> list[tuple[forms.BoundField, forms.BoundField | None]]:
        return [
            (self[target.field], self[target.declined_field])
            for target in self.targets
            if target.scope == scope
        ]

    def _targets(self) -> Iterator[Target]:
        slots = self.playbook.slots
        owners: list[tuple[str | None, State | Request, tuple[str, ...]]] = [(None, self.state, tuple(slots))]
        owners += [
            (request.scope, request, self.playbook.task_slots[request.task]) for request in self.requests
        ]
        owners += [
            (each.scope, each, tuple(name for name in slots if name in each.slots)) for each in self.closed
        ]
        for scope, owner, names in owners:
            for name in names:
                request = self.state.request(scope)
                pickable = request and name in request.menus and not slots[name].fills
                if slots[name].type == "pick" and not pickable:
                    continue
                if (slots[name].scope == "conversation") == (scope is None):
                    yield Target(scope, name, owner.slots.get(name, UNKNOWN_SLOT))

    def _field(self, target: Target) -> forms.Field:
        slot = self.playbook.slots[target.slot]
        # Collapse to one line, as the browser will when it submits the field.
        current = " ".join(shown(self.playbook, target.slot, target.now.value).split())
        edited = self.data.get(target.field, current) != current
        choices = list(slot.options)
        if (
            slot.type == "pick"
            and not (slot.many or slot.for_each)
            and (request := self.state.request(target.scope))
        ):
            offered = (option.label for option in request.menus[target.slot][0].options if option.on_offer)
            choices = list(dict.fromkeys(filter(None, (*offered, current))))
        options = [("", _("Not set")), *((option, option) for option in choices)]
        # The labels of a whole list are too long for one line.
        typed = forms.Textarea({"rows": 3}) if slot.many or slot.for_each else forms.TextInput()
        typed.attrs["autocomplete"] = "off"
        return forms.CharField(
            label=capfirst(slot.label),
            required=False,
            initial=current,
            help_text=_("Now: %(value)s") % {"value": current} if current and edited else "",
            widget=forms.Select(choices=options) if choices else typed,
        )

    def _permission_field(self, name: str, label: str) -> forms.Field:
        given = self.state.permissions.get(name)
        return forms.ChoiceField(
            label=capfirst(label),
            required=False,
            initial="" if given is None else "granted" if given.granted else "refused",
            choices=[
                ("", _("The customer has not said")),
                ("granted", _("Allowed")),
                ("refused", _("Forbidden")),
            ],
        )


def _box(label: str, ticked: bool = False) -> forms.Field:
    return forms.BooleanField(label=label, required=False, initial=ticked)
