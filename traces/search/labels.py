"""Tags as people read them."""

from django.utils.translation import gettext_lazy as _

from traces.tags import Kind

KINDS = {
    Kind.OUTCOME: _("Outcome"),
    Kind.REASON: _("Reason code"),
    Kind.CHECK: _("Vetoed for"),
    Kind.TOOL: _("Tool"),
    Kind.PLAYBOOK: _("Playbook version"),
    Kind.MODEL: _("Model"),
    Kind.INPUT: _("Input"),
    Kind.GATE: _("Blocked for"),
    Kind.REJECTION: _("Rejected for"),
    Kind.WAIT: _("Approval wait"),
    Kind.STAGE: _("Stage"),
    Kind.SLOW: _("Over a second in"),
}

# Each with the tone of its badge; one without a tone is too common to earn a badge.
OUTCOMES = {
    "completed": (_("Completed"), "ok"),
    "refused": (_("Refused"), "warn"),
    "rejected": (_("Rejected"), "bad"),
    "expired": (_("Expired"), "warn"),
    "failed": (_("Failed"), "bad"),
    "withdrawn": (_("Withdrawn"), "neutral"),
    "handled_elsewhere": (_("Handled elsewhere"), "neutral"),
    "handed_over": (_("Handed over"), "warn"),
    "taken_over": (_("Taken over"), "neutral"),
    "ended": (_("Any ending"), ""),
    "awaiting_approval": (_("Sent for approval"), "info"),
    "unknown": (_("Outcome unknown"), "warn"),
    "blocked": (_("Blocked by a gate"), "warn"),
    "vetoed": (_("Draft vetoed"), "bad"),
    "withheld": (_("Reply withheld"), "bad"),
    "dropped": (_("Draft dropped"), "neutral"),
    "not_applied": (_("Input not applied"), "warn"),
    "conflict": (_("Conflict"), "warn"),
    "crashed": (_("Crashed"), "bad"),
    "parked": (_("Given up"), "bad"),
    "replied": (_("Replied"), ""),
}
CHECKS = {
    "action": _("Differs from the plan"),
    "value": _("Unsupported value"),
    "completion": _("Unsupported completion claim"),
    "promise": _("Unplanned promise"),
    "reopened": _("Reopens what was declined"),
    "internal": _("Shows internals"),
    "error": _("Rendering or validation error"),
}
WAITS = {
    "under_1m": _("Under 1 minute"),
    "under_5m": _("1 to 5 minutes"),
    "under_30m": _("5 to 30 minutes"),
    "under_2h": _("30 minutes to 2 hours"),
    "longer": _("2 hours or more"),
    "expired": _("Expired undecided"),
    "decided": _("Any that was decided"),
}
STAGES = {
    "understand": _("Understand"),
    "decide": _("Decide"),
    "read": _("Look up"),
    "generate": _("Generate"),
    "write": _("Write"),
    "word": _("Render the reply"),
    "validate": _("Validate"),
}
INPUTS = {
    "message": _("Customer's message"),
    "reread": _("Message read after a hand-back"),
    "decision": _("Decision on an approval"),
    "correction": _("Correction"),
    "settlement": _("Settlement of a write"),
    "take_over": _("Takeover"),
    "hand_back": _("Hand-back"),
    "operator_reply": _("Operator's reply"),
    "edit": _("Edit of an approval"),
    "start_task": _("Task started by a person"),
    "close_request": _("Request handled elsewhere"),
    "compensation": _("Compensation"),
    "retraction": _("Correcting message"),
    "wake": _("Deadline or retry"),
    "restored": _("Restore from a backup"),
    "outcome": _("Outcome of a write"),
    "holdup": _("Write held up"),
}

# The kinds whose values are Warrant's own, and not a playbook's or a deployment's.
VALUES = {
    Kind.OUTCOME: {name: label for name, (label, _tone) in OUTCOMES.items()},
    Kind.CHECK: CHECKS,
    Kind.WAIT: WAITS,
    Kind.STAGE: STAGES,
    Kind.SLOW: STAGES,
    Kind.INPUT: INPUTS,
}


def label_of(kind: Kind, value: str) -> str:
    return str(VALUES.get(kind, {}).get(value, value))
