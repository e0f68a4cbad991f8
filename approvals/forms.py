from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from approvals.votes import MAX_COMMENT, Reason

VIEWS = [("", _("Waiting")), ("mine", _("Mine")), ("unclaimed", _("Unclaimed")), ("decided", _("Decided"))]


class NoteField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_COMMENT, widget=forms.Textarea({"rows": 3}), **options)

    def to_python(self, value: Any) -> str | None:
        # A browser counts a line break as one character and sends it as two.
        return super().to_python(value and value.replace("\r\n", "\n"))


class FilterForm(forms.Form):
    show = forms.ChoiceField(choices=VIEWS, required=False)
    tool = forms.CharField(max_length=64, required=False)


class DecisionForm(forms.Form):
    decision = forms.ChoiceField(
        choices=[("approve", "approve"), ("reject", "reject")],
        error_messages=dict.fromkeys(("required", "invalid_choice"), _("Choose approve or reject.")),
    )
    reason = forms.ChoiceField(choices=Reason.choices, required=False)
    comment = NoteField(required=False)
    read_through = forms.IntegerField(min_value=0, required=False)
    move_on = forms.BooleanField(required=False)

    def clean_reason(self) -> str:
        reason: str = self.cleaned_data["reason"]
        if self.cleaned_data.get("decision") != "reject":
            return ""
        if not reason:
            raise ValidationError(_("Choose a reason for rejecting it."))
        return reason


class CommentForm(forms.Form):
    comment = NoteField(
        required=False, label=_("Comment"), help_text=_("For colleagues. The customer never sees it.")
    )


class SettlementForm(forms.Form):
    happened = forms.ChoiceField(
        choices=[("yes", _("It happened")), ("no", _("It did not happen"))],
        error_messages=dict.fromkeys(("required", "invalid_choice"), _("Say whether it happened.")),
    )
    grounds = NoteField(error_messages={"required": _("Say where you looked and what you saw.")})
