"""Why a write needs approval, apart from the playbook's own rules."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class ApprovalReason(Catalogue):
    area = nonmember("approval")

    APPROVE_EVERYTHING = gettext_noop("Every use of this tool is reviewed for now.")
    REJECTED_BEFORE = gettext_noop("This was rejected once, and is being tried again.")
    CORRECTED_AFTER_REJECTION = gettext_noop("An earlier version of this was rejected for wrong details.")
    RESOURCE_HELD = gettext_noop(
        "An earlier action on the same record was rejected, settled wrongly or lost."
    )
    GATES_REPLACED = gettext_noop("This older request does not pass the active playbook's gates.")
    RULES_REPLACED = gettext_noop(
        "The active playbook's approval rules cannot be applied to this older request."
    )
