"""The word and colour for the status of an approval or a write, on every page that shows one."""

from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus


class Badge(NamedTuple):
    word: str | Promise
    tone: str


APPROVAL = {
    ApprovalStatus.PENDING: Badge(_("Pending"), "warn"),
    ApprovalStatus.APPROVED: Badge(_("Approved"), "ok"),
    ApprovalStatus.REJECTED: Badge(_("Rejected"), "bad"),
    ApprovalStatus.EXPIRED: Badge(_("Expired"), "neutral"),
    ApprovalStatus.SUPERSEDED: Badge(_("Superseded"), "neutral"),
}
ATTEMPT = {
    AttemptStatus.PENDING: Badge(_("No outcome yet"), "info"),
    AttemptStatus.SUCCESS: Badge(_("Succeeded"), "ok"),
    AttemptStatus.FAILURE: Badge(_("Failed"), "bad"),
    AttemptStatus.UNKNOWN: Badge(_("Outcome unknown"), "warn"),
}
