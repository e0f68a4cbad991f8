"""Cases kept with a playbook, which run before a new version of it is activated."""

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from traces.cases.model import Case
from traces.models import KeptCase
from turns.core.contracts.base import digest
from turns.core.values.text import fold
from turns.store import playbooks
from turns.store.queries import known_values

# Limited because all of them run within one page request.
MAX_KEPT = 200
# A shorter value, such as a first name or a zip code, can be an ordinary word or number as well.
_MIN_IDENTIFYING_LENGTH = 7


class NotKeptError(Exception):
    pass


class ChangedMeanwhileError(NotKeptError):
    pass


def kept_sources(playbook: str) -> dict[str, str]:
    """The YAML of each kept case, by name."""
    return dict(KeptCase.objects.filter(playbook=playbook).order_by("name").values_list("name", "source"))


def keep(row: KeptCase, case: Case, source: str, by: str, conversation: str = "", revision: str = "") -> None:
    """`conversation` is the source of a new case. The case is refused if it contains its personal values.

    `revision` is the digest of the kept text that an edit began from.
    """
    if case.playbook != row.playbook:
        raise NotKeptError(_("A case that is kept here must be for the playbook %s.") % row.playbook)
    if row.playbook not in playbooks.active_names():
        raise NotKeptError(_("This playbook is not active, so the case can only be downloaded."))
    if row.id is None and KeptCase.objects.filter(playbook=row.playbook).count() >= MAX_KEPT:
        raise NotKeptError(
            _("A playbook keeps at most %d cases. Remove one, or download this one.") % MAX_KEPT
        )
    approved = fold(playbooks.active(row.playbook).source)
    personal = [fold(value) for value in known_values(conversation) if len(value) >= _MIN_IDENTIFYING_LENGTH]
    for number, line in enumerate(fold(source).split("\n"), start=1):
        if any(value in line and value not in approved for value in personal):
            raise NotKeptError(
                _("Line %d contains one of the customer's personal values. Replace it.") % number
            )
    try:
        with transaction.atomic():
            _require_unchanged(row, revision)
            row.name, row.source, row.kept_by = case.name, source, by
            row.save()
    except IntegrityError:
        raise NotKeptError(_("Another kept case has this name. Change the line `name`.")) from None


def _require_unchanged(row: KeptCase, revision: str) -> None:
    stored = KeptCase.objects.select_for_update().filter(id=row.id).first()
    if stored and digest(stored.source) != revision:
        why = _("%s saved this case while you were editing it. Keep yours again to replace theirs.")
        raise ChangedMeanwhileError(why % stored.kept_by)
