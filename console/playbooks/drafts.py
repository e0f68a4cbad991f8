"""Each playbook has one draft, shared by all who edit it. Every save is kept."""

from importlib.resources import files

from django.db import IntegrityError, transaction

from console.playbooks.models import DraftSave
from turns.core.contracts.base import digest
from turns.core.contracts.inputs import Operator
from turns.core.playbook.document import MAX_CHARACTERS, oversized
from turns.core.playbook.errors import Mistake, PlaybookError
from turns.core.reasons.audit import AuditReason
from turns.core.reasons.playbook_format import FormatFix, FormatReason
from turns.store.audit_log import audit
from turns.store.models import AuditEntry


class SaveConflictError(Exception):
    def __init__(self, theirs: DraftSave) -> None:
        self.theirs = theirs


def last_save(name: str) -> DraftSave | None:
    return DraftSave.objects.filter(name=name).order_by("-number").first()


def open_draft(name: str) -> DraftSave | None:
    last = last_save(name)
    return last if last and not last.is_closed else None


def storable(source: str, file: str) -> str:
    """Raise PlaybookError if the text cannot be stored: it is too long or contains a NUL."""
    if len(source) > MAX_CHARACTERS:
        raise oversized(file)
    if "\0" in source:
        line = source.count("\n", 0, source.index("\0")) + 1
        what = FormatReason.CONTROL_CHARACTER(code="0000")
        raise PlaybookError([Mistake(file, line, what, FormatFix.REMOVE_CHARACTER())])
    return source


def save_draft(name: str, source: str, by: Operator, *, after: int, base: str | None) -> DraftSave:
    """Save a text, even one with mistakes. `after` is the last save that its author saw."""
    storable(source, f"{name}.yaml")
    last = last_save(name)
    if last and not last.is_closed and (last.source, last.base_id) == (source, base):
        return last
    if last and last.number != after:
        raise SaveConflictError(last)
    number = last.number + 1 if last else 1
    try:
        with transaction.atomic():
            audit(by, AuditEntry.Act.DRAFT, name, detail=AuditReason.DRAFT(number=number))
            return DraftSave.objects.create(
                name=name, number=number, source=source, digest=digest(source), base_id=base, by=by.name
            )
    except IntegrityError:
        raise SaveConflictError(DraftSave.objects.get(name=name, number=number)) from None


@transaction.atomic
def discard(save: DraftSave, by: Operator) -> None:
    if DraftSave.objects.filter(id=save.id, is_closed=False).update(is_closed=True):
        audit(by, AuditEntry.Act.DRAFT, save.name, detail=AuditReason.DRAFT_DISCARDED(number=save.number))


def starter(name: str, schema_url: str) -> str:
    """The smallest playbook that runs."""
    text = files("console.playbooks").joinpath("starter.yaml").read_text("utf-8")
    return f"# yaml-language-server: $schema={schema_url}\n" + text.replace(
        "name: starter", f'name: "{name}"'
    )
