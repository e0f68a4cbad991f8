"""A playbook's examples as they stand in its draft, and adding one."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from console.playbooks import drafts
from console.playbooks.models import DraftSave
from console.playbooks.texts import Text, active_text, check
from turns.core.contracts.inputs import Operator
from turns.core.playbook.example_edit import TopicSection, UneditableError, with_example
from turns.core.playbook.model import Playbook
from turns.core.values.text import fold
from turns.store.playbooks import playbook_of


@dataclass(frozen=True)
class Topic:
    """A task that customers can ask for, or an answer."""

    section: TopicSection
    name: str
    label: str
    examples: tuple[str, ...]

    @property
    def key(self) -> str:
        return f"{self.section}.{self.name}"


@dataclass(frozen=True)
class Editable:
    """The open draft, or else the active version, from which a draft would begin."""

    text: Text
    last_save: int
    base: str | None

    @property
    def playbook(self) -> Playbook | None:
        return self.text.checked.playbook if self.text.save else playbook_of(self.text.digest)


def editable(name: str) -> Editable | None:
    last = drafts.last_save(name)
    if last and not last.is_closed:
        return Editable(Text.of(last), last.number, last.base_id)
    active = active_text(name)
    return Editable(active, last.number if last else 0, active.digest) if active else None


def topics(playbook: Playbook) -> list[Topic]:
    tasks = [Topic("tasks", name, task.label, task.examples) for name, task in playbook.offered_tasks.items()]
    answers = [
        Topic("answers", name, answer.label or next(iter(answer.examples), name), answer.examples)
        for name, answer in playbook.answers.items()
    ]
    return tasks + answers


def example_key(text: str) -> str:
    return " ".join(fold(text).split()).rstrip(" .!?。")


def example_sources(name: str) -> dict[str, str]:
    """For each example's key, whether it is "active" or only in the "draft"."""
    draft, active = drafts.open_draft(name), active_text(name)
    playbooks = {
        "draft": draft and Text.of(draft).checked.playbook,
        "active": active and playbook_of(active.digest),
    }
    return {
        example_key(example): source
        for source, playbook in playbooks.items()
        for topic in (topics(playbook) if playbook else ())
        for example in topic.examples
    }


def add_to_draft(editing: Editable, topic: Topic, example: str, by: Operator) -> DraftSave:
    """Raises ValidationError, and then saves nothing."""
    name = editing.text.name
    try:
        source = with_example(editing.text.source, topic.section, topic.name, example)
    except UneditableError:
        raise ValidationError(_("These examples cannot be changed from here. Edit the draft.")) from None
    if mistakes := check(name, source).mistakes:
        why = _("With this example the playbook would have a mistake: %(what)s")
        raise ValidationError(why % {"what": mistakes[0].what})
    try:
        return drafts.save_draft(name, source, by, after=editing.last_save, base=editing.base)
    except drafts.SaveConflictError as conflict:
        why = _("%(name)s saved the draft just now. Try again.")
        raise ValidationError(why % {"name": conflict.theirs.by}) from None
