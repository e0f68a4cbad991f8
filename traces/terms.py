"""Display names of the statuses, checks and sources in a trace."""

from django.utils.translation import gettext_lazy as _

from turns.core.reasons.validation import UncheckedReason

TERMS = {
    # Statuses
    "approved": _("approved"),
    "awaiting_approval": _("awaiting approval"),
    "checking": _("checking"),
    "closed": _("closed"),
    "collecting": _("collecting"),
    "completed": _("completed"),
    "confirming": _("confirming"),
    "declined": _("declined"),
    "done": _("done"),
    "executing": _("executing"),
    "expired": _("expired"),
    "failed": _("failed"),
    "failure": _("failure"),
    "handled_elsewhere": _("handled elsewhere"),
    "in_progress": _("in progress"),
    "open": _("open"),
    "off_topic": _("off topic"),
    "pending": _("pending"),
    "refused": _("refused"),
    "rejected": _("rejected"),
    "stopped": _("stopped"),
    "success": _("success"),
    "superseded": _("superseded"),
    "unknown": _("unknown"),
    "withdrawn": _("withdrawn"),
    # How a stage, or a try at an input, ended
    "ran": _("ran"),
    "blocked": _("blocked"),
    "vetoed": _("vetoed"),
    "skipped": _("did not run"),
    "committed": _("committed"),
    "conflict": _("conflict"),
    "crashed": _("crashed"),
    "parked": _("given up"),
    # Doubts
    "ambiguous": _("ambiguous"),
    "conditional": _("conditional"),
    "invalid": _("invalid"),
    "out_of_range": _("out of range"),
    "vague": _("vague"),
    # Where a fact comes from
    "article": _("a help article"),
    "candidate_state": _("the state as this turn changed it"),
    "committed_state": _("the saved state"),
    "evidence": _("the customer's message"),
    "generated": _("generated text, not verified"),
    "observation": _("a tool's answer"),
    "playbook": _("the playbook"),
    # What a part of a reply is for
    "acknowledge": _("acknowledge"),
    "answer": _("answer a question"),
    "ask": _("ask"),
    "confirm": _("ask for confirmation"),
    "hand_over": _("hand over"),
    "not_done": _("not done"),
    "code": _("one-time code"),
    "offer": _("offer help"),
    "refusal": _("refuse"),
    "report": _("report a lookup"),
}

CHECKS = {
    "action": _("It matches the planned action"),
    "value": _("Every value is one of the facts"),
    "completion": _("Every claim of completion has evidence"),
    "promise": _("It promises only what is planned"),
    "reopened": _("It reopens nothing that was declined"),
    "internal": _("It shows no internals"),
}

# The validator records these in English.
UNCHECKED: dict[str, object] = {
    UncheckedReason.VAGUE_TIME(): _("A vague time"),
    UncheckedReason.CHOICE_COUNT(): _("How many choices there are"),
    UncheckedReason.NAMES_AND_PLACES(): _("Names and places"),
    UncheckedReason.REFUSAL_GROUND(): _("The ground given for a refusal"),
    UncheckedReason.STATEMENT_TRUTH(): _("The truth of a statement, beyond its values"),
    UncheckedReason.ANSWER_TRUTH(): _("Whether the playbook's answer is true"),
    UncheckedReason.TOPIC_MATCH(): _("Whether the question is for the planned topic"),
    UncheckedReason.SUMMARY_MATCH(): _("Whether the summary describes the planned write"),
    UncheckedReason.ACTION_MATCH(): _("Whether the words match the planned action"),
}

SOURCES = {
    "break": _("Missing link"),
    "receipt": _("Receipt"),
    "call": _("Outcome of the write"),
    "approval": _("Approval"),
    "decision": _("Decision"),
    "confirmation": _("The customer's confirmation"),
    "correction": _("Correction"),
    "entry": _("Entered by staff"),
    "agent": _("Proposed by the agent"),
    "words": _("The customer's words"),
    "identity": _("The customer's identity"),
    "lookup": _("Lookup"),
    "article": _("Help article"),
    "generated": _("Generated text"),
    "control": _("Change of control"),
    "state": _("Warrant"),
    "playbook": _("Playbook"),
}
