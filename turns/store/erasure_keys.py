"""The keys of the digests under which erased conversations' totals and holds are kept."""

import secrets

from turns.core.contracts.base import digest
from turns.core.contracts.inputs import Operator
from turns.core.reasons.stops import StopReason
from turns.store import statements
from turns.store.audit_log import audit
from turns.store.keyed_digest import keyed_digest
from turns.store.models import AuditEntry, ErasureKey, Pause
from turns.store.models.encrypted import Undecryptable
from turns.store.switches import ToolMode, switch


def erased_id(resource: str) -> str:
    """A resource's name may be personal, such as a user's id, and its plain digest could be guessed."""
    if not erased_ids(resource):
        ErasureKey.objects.create(id=secrets.token_hex(16), secret=secrets.token_hex(32))
    return erased_ids(resource)[0]


def erased_ids(resource: str) -> list[str]:
    """More than one after a restore, or if two first erasures ran at once."""
    return [keyed_digest("erased resource", resource, secret=key.secret) for key in _keys() if key.secret]


def pause_if_key_is_lost() -> bool:
    """Pause all writes when a key cannot be decrypted, since the totals and holds under it stop counting.

    A row with no secret records that the loss was reported, so that resuming accepts it.
    """
    keys = _keys()
    lost = [digest("lost erasure key", key.id) for key in keys if isinstance(key.secret, Undecryptable)]
    if not lost and (reports := [key.id for key in keys if not key.secret]):
        ErasureKey.objects.filter(id__in=reports).delete()
    if not (unreported := set(lost) - {key.id for key in keys}):
        return False
    ErasureKey.objects.bulk_create((ErasureKey(id=each) for each in unreported), ignore_conflicts=True)
    switch(Pause.EVERY_TOOL, off=True, reason=StopReason.ERASURE_KEY_LOST())
    audit(Operator(id="", name="(Warrant)"), AuditEntry.Act.SWITCH, Pause.EVERY_TOOL, detail=ToolMode.PAUSED)
    return True


def _keys() -> list[ErasureKey]:
    return statements.select(ErasureKey, "TRUE")
