from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from traces.diagnosis.layers import NO_LAYER, VERDICTS, Defect

MAX_NOTE = 2000


class FlagForm(forms.Form):
    note = forms.CharField(
        label=_("What is wrong with it? (optional)"),
        required=False,
        max_length=MAX_NOTE,
        widget=forms.Textarea(attrs={"rows": 2}),
    )


class VerdictForm(forms.Form):
    verdict = forms.ChoiceField(label=_("Layer"), choices=[("", _("Choose…")), *VERDICTS.items()])
    defect = forms.ChoiceField(
        label=_("What kind of defect is it?"),
        choices=Defect.choices,
        required=False,
        widget=forms.RadioSelect,
    )
    note = forms.CharField(
        label=_("Note (optional)"),
        required=False,
        max_length=MAX_NOTE,
        widget=forms.Textarea(attrs={"rows": 2}),
    )

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if given.get("verdict") == NO_LAYER:
            given["defect"] = ""
        elif given.get("defect") == "":
            self.add_error("defect", _("Choose the kind of defect."))
        return given
