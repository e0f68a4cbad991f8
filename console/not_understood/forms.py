from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from console.not_understood.examples import Topic, example_key
from console.not_understood.privacy import ExampleCheck
from traces.search.views import CursorField
from turns.core.values.masking import MASK

MAX_EXAMPLE_LENGTH = 200
PERIODS = (7, 30, 90)
DEFAULT_PERIOD = 30


class PageForm(forms.Form):
    days = forms.TypedChoiceField(
        label=_("Period"), choices=[(days, days) for days in PERIODS], coerce=int, required=False
    )
    older = CursorField(label=_("Page"), required=False)


class ExampleForm(forms.Form):
    text = forms.CharField(
        label=_("Example"),
        max_length=MAX_EXAMPLE_LENGTH,
        widget=forms.Textarea({"rows": 3}),  # all of it must be in view
        help_text=_(
            "It stays in the playbook's history for good. Take out names and other personal details."
        ),
    )
    topic = forms.ChoiceField(label=_("What the customer meant"))

    def __init__(self, *args: Any, topics: list[Topic], check: ExampleCheck, **options: Any) -> None:
        super().__init__(*args, **options)
        self._topics, self._check = {topic.key: topic for topic in topics}, check
        self.unknown: list[str] = []
        sections = {_("Tasks"): "tasks", _("Answers"): "answers"}
        choices = [
            (title, [(topic.key, topic.label) for topic in topics if topic.section == section])
            for title, section in sections.items()
        ]
        field = self.fields["topic"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [("", _("Choose…")), *(group for group in choices if group[1])]

    def clean_text(self) -> str:
        text = " ".join(self.cleaned_data["text"].split())
        if MASK in text:
            raise forms.ValidationError(
                _("Take out the masked words (•), or type those that are not personal.")
            )
        if found := self._check.identifying(text):
            why = _("This may identify someone. Take out: %(words)s")
            raise forms.ValidationError(why % {"words": ", ".join(found)})
        for topic in self._topics.values():
            if example_key(text) in map(example_key, topic.examples):
                why = _("This is already an example of “%(topic)s”.")
                raise forms.ValidationError(why % {"topic": topic.label})
        return text

    def clean(self) -> None:
        """Each word that pages would mask needs its own tick, so a word typed later is not covered."""
        self.unknown = [] if self.errors else self._check.unknown(self.cleaned_data["text"])
        ticked = forms.CheckboxSelectMultiple().value_from_datadict(self.data, self.files, "not_personal")
        if not set(self.unknown) <= set(ticked or ()):
            self.add_error(None, _("Warrant does not know some of these words. Tick each, or take it out."))

    def clean_topic(self) -> Topic:
        return self._topics[self.cleaned_data["topic"]]
