from django.db import transaction

from console.playbooks.models import DraftSave
from console.playbooks.texts import Text
from turns.core.contracts.inputs import Operator
from turns.core.playbook.loader import parse_playbook
from turns.core.reasons.audit import AuditReason
from turns.core.reasons.general import clauses
from turns.store import playbooks
from turns.store.audit_log import audit
from turns.store.models import AuditEntry, PlaybookVersion


class ActivationConflictError(Exception):
    pass


@transaction.atomic
def activate(text: Text, replacing: str | None, by: Operator, detail: str) -> PlaybookVersion:
    """Activate only if `replacing` is still the active version. `detail` goes into the audit log."""
    if playbooks.lock_active(text.name) != replacing:
        raise ActivationConflictError
    version = playbooks.activate(parse_playbook(text.source), text.source, by.name)
    DraftSave.objects.filter(name=text.name, digest=text.digest).update(is_closed=True)
    audit(
        by,
        AuditEntry.Act.PLAYBOOK,
        text.name,
        detail=clauses(AuditReason.VERSION(number=version.number), detail),
    )
    return version
