"""The details of entries in the audit log."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class AuditReason(Catalogue):
    area = nonmember("audit")

    APPROVED = gettext_noop("approve %(approval)s")
    REJECTED = gettext_noop("reject %(approval)s")
    USER_ADDED = gettext_noop("added as %(role)s")
    SITE_ADDED = gettext_noop("added for %(playbook)s at %(origins)s")
    DESTINATION_ADDED = gettext_noop("added %(channel)s")
    SITE_SAVED = gettext_noop("saved at %(origins)s")
    KEY_CREATED = gettext_noop("created for %(holder)s")
    REVOKED = gettext_noop("revoked")
    TESTED = gettext_noop("tested")
    ENABLED = gettext_noop("enabled")
    REMOVED = gettext_noop("removed")
    DOWNLOADED = gettext_noop("downloaded")
    SECRET_REPLACED = gettext_noop("secret replaced")
    OLD_SECRET_REVOKED = gettext_noop("old secret revoked")
    SWITCHED_ON = gettext_noop("switched on")
    SWITCHED_OFF = gettext_noop("switched off")
    CASE_KEPT = gettext_noop("kept case %(number)s")
    CASE_REMOVED = gettext_noop("removed case %(number)s")
    DRAFT = gettext_noop("draft %(number)s")
    DRAFT_DISCARDED = gettext_noop("discarded draft %(number)s")
    VERSION = gettext_noop("version %(number)s")
    SOURCE = gettext_noop("from %(text)s")
    DRY_RUN = gettext_noop("trial of %(text)s: %(tools)s")
    CONVERSATIONS_DIFFERED = gettext_noop("%(count)s of %(total)s conversations differed")
    CASES_FAILED = gettext_noop("%(count)s of %(total)s cases failed")
    OPEN_REQUESTS = gettext_noop("open requests %(kind)s")
    HANDED_OVER = gettext_noop("handed over")
    FINISH = gettext_noop("finish")
    REVERTED = gettext_noop("went back")
    SEARCHED = gettext_noop("by searching for a value that is masked")
    REPLAYED = gettext_noop("by replaying %(text)s on recorded conversations")
    REFUSED = gettext_noop("%(kind)s, refused with %(code)s")
    CASE_ERASED = gettext_noop("removed case %(number)s, which held the customer's words")
    QUESTION_ANSWERED = gettext_noop("answered a question")
    ANSWERS_CLEARED = gettext_noop("cleared the answers")
    RECEIPT_LOOKED_UP = gettext_noop("looked up a receipt")
    RESTORE = gettext_noop("restore, which pauses writes")
