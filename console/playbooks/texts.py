"""A playbook's stored texts, by their reference in URLs: `v3` is a version, `d7` a draft."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Self

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from console.playbooks.models import DraftSave
from turns.core.lint import check_playbook
from turns.core.playbook.document import read_document
from turns.core.playbook.errors import Mistake, PlaybookError, Problem
from turns.core.playbook.model import Playbook
from turns.core.reasons.playbook_format import FormatFix, FormatReason
from turns.store.models import ActivePlaybook, PlaybookVersion

_REF = re.compile("([vd])([0-9]{1,9})")


@dataclass(frozen=True)
class Checked:
    """Either a playbook that may run, or its mistakes."""

    playbook: Playbook | None
    mistakes: tuple[Mistake, ...] = ()


@dataclass(frozen=True)
class Text:
    name: str
    number: int
    source: str
    digest: str
    at: datetime
    save: DraftSave | None = None

    @classmethod
    def of(cls, row: PlaybookVersion | DraftSave) -> Self:
        if isinstance(row, DraftSave):
            return cls(row.name, row.number, row.source, row.digest, row.at, row)
        return cls(row.name, row.number, row.source, row.id, row.created_at)

    @property
    def ref(self) -> str:
        return f"{'d' if self.save else 'v'}{self.number}"

    @property
    def label(self) -> str:
        return label_of(self.ref)

    @property
    def checked(self) -> Checked:
        return check(self.name, self.source)


def label_of(ref: str) -> str:
    wording = _("Draft %(number)s") if ref.startswith("d") else _("Version %(number)s")
    return wording % {"number": ref[1:]}


def find_text(name: str, ref: str) -> Text:
    parts = _REF.fullmatch(ref)
    if not parts:
        raise Http404
    if parts[1] == "d":
        return Text.of(get_object_or_404(DraftSave, name=name, number=parts[2]))
    return Text.of(get_object_or_404(PlaybookVersion, name=name, number=parts[2]))


def active_text(name: str) -> Text | None:
    row = ActivePlaybook.objects.select_related("version").filter(name=name).first()
    return Text.of(row.version) if row else None


def newest_version(name: str) -> Text | None:
    row = PlaybookVersion.objects.filter(name=name).order_by("-number").first()
    return Text.of(row) if row else None


@lru_cache(maxsize=32)
def check(name: str, source: str) -> Checked:
    file = f"{name}.yaml"
    try:
        playbook = check_playbook(source, file)
    except PlaybookError as error:
        return Checked(None, error.mistakes)
    if playbook.name != name:
        what = FormatReason.OTHER_NAME(draft=name, name=playbook.name)
        flaw = Problem(("name",), what, FormatFix.KEEP_NAME(name=name))
        return Checked(None, (read_document(source, file).locate(flaw),))
    return Checked(playbook)
