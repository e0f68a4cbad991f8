from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from console.playbooks.drafts import storable
from console.playbooks.mistakes import sentences_of
from turns.core.playbook.document import decode, plain_text, read_document
from turns.core.playbook.errors import PlaybookError
from turns.store.models import PlaybookVersion

NAME = "[a-z][a-z0-9_]{0,63}"


class SourceField(forms.Field):
    """Keeps the text as typed. Problems are reported as playbook mistakes by line, not as form errors."""

    def to_python(self, value: object) -> str:
        return plain_text(str(value or ""))


class DraftForm(forms.Form):
    source = SourceField(required=False)
    after = forms.IntegerField(min_value=0)
    base = forms.ModelChoiceField(PlaybookVersion.objects.only("id"), required=False)


class NewDraftForm(forms.Form):
    """A name, a file, or both."""

    name = forms.RegexField(
        rf"\A{NAME}\Z",
        label=_("Name"),
        required=False,
        strip=True,
        help_text=_("Lower case, with underscores: bike_shop."),
        error_messages={"invalid": _("A name has up to 64 of a–z, 0–9 and _, and starts with a letter.")},
    )
    file = forms.FileField(
        label=_("File"),
        required=False,
        help_text=_("Or upload a playbook file, which contains its name."),
        widget=forms.FileInput({"accept": ".yaml,.yml,.txt"}),
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        if file := data["file"]:
            try:
                data["source"] = _read(file)
                data["name"] = data["name"] or self.fields["name"].clean(_name_in(data["source"], file.name))
            except PlaybookError as error:
                mistakes = [
                    f"{each.file}:{each.line}: {' '.join(sentences_of(each))}" for each in error.mistakes
                ]
                raise forms.ValidationError({"file": mistakes}) from None
        if not data["name"]:
            raise forms.ValidationError({"name": _("Give the playbook a name.")})
        return data


def _read(file: UploadedFile) -> str:
    name = file.name or ""
    return storable(plain_text(decode(file.read(), name)), name)


def _name_in(source: str, file: str) -> object:
    content = read_document(source, file).content
    return content.get("name") if isinstance(content, dict) else None
