"""Display names of tags."""

from django.utils.translation import gettext_lazy as _

from traces.tags import TagKind

KINDS = {
    TagKind.OUTCOME: _("Outcome"),
    TagKind.REASON: _("Reason code"),
    TagKind.CHECK: _("Vetoed for"),
    TagKind.TOOL: _("Tool"),
    TagKind.PLAYBOOK: _("Playbook version"),
    TagKind.MODEL: _("Model"),
    TagKind.INPUT: _("Input"),
    TagKind.GATE: _("Blocked for"),
    TagKind.REJECTION: _("Rejected for"),
    TagKind.WAIT: _("Approval wait"),
    TagKind.STAGE: _("Stage"),
    TagKind.SLOW: _("Over a second in"),
}

# Each with its badge colour. Outcomes without one are too common to show as a badge.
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
    "identification": _("Customer identified by the channel"),
    "call": _("Agent's call"),
    "draft": _("Agent's reply"),
    "decision": _("Decision on an approval"),
    "withdraw_vote": _("Vote taken back"),
    "correction": _("Correction"),
    "settlement": _("Settlement of a write"),
    "take_over": _("Takeover"),
    "hand_back": _("Hand-back"),
    "operator_reply": _("Staff reply"),
    "edit": _("Edit of an approval"),
    "start_task": _("Task started by a person"),
    "close_request": _("Request handled elsewhere"),
    "retry_step": _("Step retried by a person"),
    "compensation": _("Compensation"),
    "retraction": _("Correcting message"),
    "wake": _("Deadline or retry"),
    "restored": _("Restore from a backup"),
    "outcome": _("Outcome of a write"),
    "holdup": _("Write held up"),
}

# The kinds whose values are Warrant's own, and not a playbook's or a deployment's.
VALUES = {
    TagKind.OUTCOME: {name: label for name, (label, _tone) in OUTCOMES.items()},
    TagKind.CHECK: CHECKS,
    TagKind.WAIT: WAITS,
    TagKind.STAGE: STAGES,
    TagKind.SLOW: STAGES,
    TagKind.INPUT: INPUTS,
}


def label_of(kind: TagKind, value: str) -> str:
    return str(VALUES.get(kind, {}).get(value, value))
