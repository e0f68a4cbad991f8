"""Who changed each playbook, and when."""

from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Max, QuerySet

from console.playbooks.drafts import open_draft
from console.playbooks.models import DraftSave
from console.playbooks.texts import Text, active_text, label_of, newest_version
from turns.store.models import PlaybookVersion
from turns.store.models.setup import Activation

SAVES_OFFERED = 100


@dataclass
class VersionRow:
    id: str
    number: int
    stored_at: datetime
    author: str
    activations: list[Activation] = field(default_factory=list)  # newest first

    @property
    def ref(self) -> str:
        return f"v{self.number}"


@dataclass(frozen=True)
class PlaybookStatus:
    """A playbook's current status. It may have only a draft, or versions with none active."""

    name: str
    active: Text | None
    newest: Text | None
    draft: DraftSave | None
    activation: Activation | None

    @property
    def previous(self) -> PlaybookVersion | None:
        """The version that a rollback would activate."""
        return self.activation.replaced if self.activation else None

    @property
    def is_draft_behind(self) -> bool:
        return bool(self.draft and is_behind(Text.of(self.draft), self.active))


def is_behind(text: Text, active: Text | None) -> bool:
    """Whether a version was activated after this draft was begun, so that the draft may undo it."""
    return bool(text.save and active and active.digest not in (text.save.base_id, text.digest))


def names() -> list[str]:
    versions = PlaybookVersion.objects.values_list("name", flat=True).distinct()
    last = DraftSave.objects.values("name").annotate(last=Max("id")).values("last")
    drafts = DraftSave.objects.filter(id__in=last, is_closed=False).values_list("name", flat=True)
    return sorted({*versions, *drafts})


def status_of(name: str) -> PlaybookStatus:
    active = active_text(name)
    activation = _activations(name).filter(version=active.digest).first() if active else None
    return PlaybookStatus(name, active, newest_version(name), open_draft(name), activation)


def version_rows(name: str) -> list[VersionRow]:
    versions = PlaybookVersion.objects.filter(name=name).order_by("-number")
    saves = DraftSave.objects.filter(digest__in=versions.values("id")).order_by("-number")
    # The first save of a text names its author, so re-saving an old version does not change that.
    authors = {digest: (by, at) for digest, by, at in saves.values_list("digest", "by", "at")}
    rows = {}
    for id, number, stored_at in versions.values_list("id", "number", "created_at"):
        by, at = authors.get(id, ("", stored_at))
        rows[id] = VersionRow(id, number, stored_at, by if at <= stored_at else "")
    for activation in _activations(name):
        rows[activation.version_id].activations.append(activation)
    return list(rows.values())


def recent_saves(name: str) -> QuerySet[DraftSave]:
    return DraftSave.objects.filter(name=name).defer("source").order_by("-number")[:SAVES_OFFERED]


def choices(name: str, *chosen: str) -> list[tuple[str, str]]:
    """The texts that can be compared."""
    numbers = PlaybookVersion.objects.filter(name=name).order_by("-number").values_list("number", flat=True)
    refs = [*(f"v{number}" for number in numbers), *(save.ref for save in recent_saves(name))]
    return [(ref, label_of(ref)) for ref in dict.fromkeys([*refs, *chosen])]


def _activations(name: str) -> QuerySet[Activation]:
    return Activation.objects.filter(version__name=name).order_by("-id")
