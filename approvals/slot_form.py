"""A form for playbook slots that parses values the same way as the engine."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from django import forms
from django.utils.text import capfirst

from turns.core.contracts.base import Value
from turns.core.playbook.model import Playbook
from turns.core.playbook.slot_values import BadValue, parse_value
from turns.core.playbook.slots import Slot


class SlotField(forms.CharField):
    def __init__(self, slot: Slot, playbook: Playbook, now: datetime) -> None:
        choices = [("", "—"), *((option, option) for option in slot.options)]
        widget = forms.Select(choices=choices) if slot.options else forms.TextInput({"autocomplete": "off"})
        super().__init__(label=capfirst(slot.label), required=False, widget=widget)
        self.slot, self.playbook = slot, playbook
        self.today = playbook.date_at(now)

    def clean(self, value: Any) -> Value:
        written = super().clean(value)
        try:
            return parse_value(self.slot, written, self.playbook, self.today) if written else None
        except BadValue as bad:
            raise forms.ValidationError(str(bad)) from None


class SlotForm(forms.Form):
    prefix = "slot"  # a slot may have any name, such as that of another field on the page

    def __init__(
        self, playbook: Playbook, names: Iterable[str], now: datetime, data: Mapping[str, Any] | None
    ) -> None:
        super().__init__(data)
        for name in names:
            # A pick's options are known only after a lookup, so the assistant asks the customer.
            if playbook.slots[name].type != "pick":
                self.fields[name] = SlotField(playbook.slots[name], playbook, now)

    @property
    def given(self) -> dict[str, Value]:
        return {name: value for name, value in self.cleaned_data.items() if value is not None}
