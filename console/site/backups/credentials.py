"""Secrets that were replaced since a backup, and sites and destinations that were shut off."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from django.db.models import Max, Model

from console.widget.models import Site
from turns.channels.delivery.removal import remove_destination
from turns.core.reasons.audit import AuditReason
from turns.pipeline.ports import site_ports
from turns.store.models import AuditEntry, ChatwootInbox, Destination

_SECRETS = ("secret", "old_secret", "old_secret_until")
_FIELDS: dict[type[Model], tuple[str, ...]] = {
    Destination: _SECRETS,
    ChatwootInbox: ("access_token", "identity_slot"),
    Site: (*_SECRETS, "salt", "is_on", "origins"),
}


@dataclass
class Credentials:
    rows: list[Model]
    removed: dict[str, datetime]  # by the destination's name, as the audit log has it
    changed_at: datetime | None

    @classmethod
    def read(cls) -> Self:
        changes = AuditEntry.objects.filter(act=AuditEntry.Act.DESTINATION).order_by("id")
        return cls(
            [row for model in _FIELDS for row in model._default_manager.all()],
            {each.subject: each.at for each in changes if each.detail == AuditReason.REMOVED()},
            _last_change(),
        )

    def apply(self) -> None:
        """Call it while the audit log is still the backup's."""
        in_backup = _last_change()
        # The backup can be the newer of the two, as when the wrong one was restored first.
        if self.changed_at is None or (in_backup and in_backup >= self.changed_at):
            return
        for row in self.rows:
            values = {name: getattr(row, name) for name in _FIELDS[type(row)]}
            type(row)._default_manager.filter(pk=row.pk).update(**values)
        # Absence alone proves nothing: the replaced database may be a new installation's.
        kept = [row.pk for row in self.rows if isinstance(row, Destination)]
        for destination in Destination.objects.filter(name__in=self.removed).exclude(id__in=kept):
            if not destination.created_at or destination.created_at <= self.removed[destination.name]:
                remove_destination(destination, site_ports().now())


def _last_change() -> datetime | None:
    changes = AuditEntry.objects.filter(act__in=(AuditEntry.Act.DESTINATION, AuditEntry.Act.SITE))
    at: datetime | None = changes.aggregate(at=Max("at"))["at"]
    return at
