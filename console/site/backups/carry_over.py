"""What a restore takes over from the database that it replaces, so that no later control is undone."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO

from django.db import DatabaseError, transaction
from django.db.models import Max

from approvals.limits import set_limit
from console.accounts.models import Authenticator, SignInPolicy
from console.models import Key, User
from console.site import database
from console.site.backups.credentials import Credentials
from console.site.backups.erasures import Erasures
from console.site.backups.resources import Resources
from turns.core.playbook.loader import parse_playbook
from turns.core.reasons.field import reason_from_json, reason_to_json
from turns.store import playbooks
from turns.store.articles import HelpCentreCopy, active_version
from turns.store.models import AuditEntry, ForcedApproval, Pause
from turns.store.models.setup import Activation


@dataclass
class CarryOver:
    audit_log: IO[str]  # in a file, since it can be long
    erasures: Erasures
    resources: Resources
    credentials: Credentials
    users: list[User]
    revoked_keys: list[Key]
    pauses: list[Pause] = field(default_factory=list)
    forced_approvals: list[ForcedApproval] = field(default_factory=list)
    activations: list[Activation] = field(default_factory=list)
    sign_in_policy: SignInPolicy | None = None
    help_centres: list[HelpCentreCopy] = field(default_factory=list)

    def has_same_origin(self) -> bool:
        """Whether both databases began with the same audit entry, unlike a new installation's."""
        self.audit_log.seek(0)
        line, first = self.audit_log.readline(), AuditEntry.objects.order_by("id").first()
        return bool(line and first and datetime.fromisoformat(json.loads(line)["at"]) == first.at)

    @transaction.atomic
    def apply(self) -> None:
        """An interrupted restore calls it again."""
        for pause in self.pauses:
            Pause.objects.get_or_create(tool=pause.tool, defaults={"reason": pause.reason})
        for forced in self.forced_approvals:
            ForcedApproval.objects.get_or_create(tool=forced.tool)
        for activation in self.activations:
            name, source = activation.version.name, activation.version.source
            if not Activation.objects.filter(version__name=name, at__gte=activation.at).exists():
                playbooks.activate(parse_playbook(source), source, by=activation.by)
        # An article that customers could see at the backup may have been marked `staff` since.
        for help_centre in self.help_centres:
            help_centre.activate_if_newer()
        self._restore_access()
        self.credentials.apply()
        for key in self.revoked_keys:
            Key.objects.filter(digest=key.digest).update(revoked_at=key.revoked_at)
        self._append_audit_log()
        self.erasures.apply()
        self.resources.apply()

    def _restore_access(self) -> None:
        if self.sign_in_policy:
            self.sign_in_policy.save()
        # Cleared first, since a provider's account may have moved to another user.
        User.objects.filter(provider_id__in=[user.provider_id for user in self.users]).update(provider_id="")
        for user in self.users:
            access = {name: getattr(user, name) for name in ("is_active", "role", *User.CREDENTIALS)}
            restored = User.objects.filter(username=user.username)
            # Without an account, the provider would make them a new and active one.
            if not restored.update(**access) and user.provider_id and not user.is_active:
                User.objects.create(username=user.username, **access)
            if (owner := restored.first()) is None:
                continue
            if limit := getattr(user, "amount_limit", None):
                set_limit(owner.pk, limit.amount)
            Authenticator.objects.filter(user=owner).delete()
            if app := getattr(user, "authenticator", None):
                app.user = owner
                app.save(force_insert=True)

    def _append_audit_log(self) -> None:
        newest = AuditEntry.objects.aggregate(at=Max("at"))["at"]
        self.audit_log.seek(0)
        for line in self.audit_log:
            entry = AuditEntry(**json.loads(line))
            entry.detail = reason_from_json(entry.detail)
            if newest is None or datetime.fromisoformat(str(entry.at)) > newest:
                entry.save()


@contextmanager
def read_carry_over() -> Iterator[CarryOver | None]:
    """None if there is no database to read, which is often why a backup is being restored."""
    with temporary_file() as file, temporary_file() as erased, temporary_file() as writes:
        try:
            found = None if database.problem() else _read(file, erased, writes)
        except DatabaseError:
            found = None
        yield found


def temporary_file() -> IO[str]:
    return tempfile.SpooledTemporaryFile(1_000_000, "w+", encoding="utf-8")


def _read(file: IO[str], erased: IO[str], writes: IO[str]) -> CarryOver:
    columns = [each.name for each in AuditEntry._meta.concrete_fields if not each.primary_key]
    for entry in AuditEntry.objects.order_by("id").values(*columns).iterator():
        entry["detail"] = reason_to_json(entry["detail"])
        print(json.dumps(entry, default=datetime.isoformat), file=file)
    newest_first = Activation.objects.select_related("version").order_by("-id")
    latest = (newest_first.filter(version__name=name).first() for name in playbooks.active_names())
    return CarryOver(
        file,
        Erasures.read(erased),
        Resources.read(writes),
        Credentials.read(),
        list(User.objects.select_related("authenticator", "amount_limit")),
        list(Key.objects.exclude(revoked_at=None)),
        list(Pause.objects.all()),
        list(ForcedApproval.objects.all()),
        list(filter(None, latest)),
        SignInPolicy.objects.first(),
        [HelpCentreCopy.of(each) for each in map(active_version, playbooks.active_names()) if each],
    )
