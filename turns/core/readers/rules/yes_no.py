"""Read yes and no."""

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.grounding.consent import plain_yes
from turns.core.parsing.findings import SpanFinding
from turns.core.readers.learned.shipped import Act
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.text import overlap
from turns.core.values.utterances import HEDGE, YES

_CHANGES = (
    *(SignalKind.INFORM, SignalKind.SHORTHAND, SignalKind.DECLINE, SignalKind.WITHDRAW, SignalKind.PERSON),
    *(SignalKind.GRANT, SignalKind.REFUSE, SignalKind.DESCRIBE),
)


def read_consent(message: MessageScan) -> None:
    """A yes to a summary or a permission leaves only its separate questions and requests to be read."""
    if not (yes := plain_yes(message) if message.awaits_consent else None):
        return
    acts = {act for span, act in message.acts if not any(overlap(span, aside) for aside in yes.asides)}
    if Act.YES in acts and acts <= {Act.YES, Act.COURTESY, Act.OTHER}:
        _answer(message, yes.span, SignalKind.AFFIRM, SignalKind.GRANT)
        edges = [0, *(edge for aside in yes.asides for edge in aside), len(message.text)]
        message.agreed = list(zip(edges[::2], edges[1::2], strict=True))
        for span in message.agreed:
            message.take(span)


def read_yes_or_no(message: MessageScan) -> None:
    """Any answer but a plain yes to a question that needs one."""
    if message.agreed:
        later = message.findings[1:]
        message.drop([f for f in later if any(start <= f.span[0] < end for start, end in message.agreed)])
    elif message.awaits_consent:
        _read_other_than_yes(message)
    elif all(each.kind is SignalKind.GREET for each in message.findings) and not message.candidates:
        yes, no = message.says(Act.YES), message.says(Act.NO)
        is_plain = message.says_only(Act.NO, Act.WRONG, Act.COURTESY)
        if yes and not no and message.says_only(Act.YES, Act.COURTESY):
            message.claim(SignalKind.AFFIRM, yes)
        elif no and not yes and not message.asked_slot and (is_plain or message.asked("offer")):
            message.claim(SignalKind.DENY, no)


def _answer(message: MessageScan, span: Span, to_summary: SignalKind, to_permission: SignalKind) -> None:
    if message.asked("permission") and message.state.asked:
        message.claim(to_permission, span, message.state.asked.subject)
    else:
        message.claim(to_summary, span)


def _read_other_than_yes(message: MessageScan) -> None:
    repeats = [finding for finding in message.findings if _repeats(message, finding)]
    if any(each.kind in _CHANGES and each not in repeats for each in message.findings):
        return  # the change says more than a "no" before it would
    # "Wait" before a question or another request only puts the answer off.
    goes_on = message.found(SignalKind.QUESTION, SignalKind.START) or message.candidates
    no = message.says(Act.NO) or message.says(Act.WRONG) or (None if goes_on else message.says(Act.WAIT))
    yes = message.says(Act.YES) or (not no and YES.match(message.folded))
    if yes or message.says(Act.HEDGE) or message.says(Act.UNKNOWN) or HEDGE.search(message.rest):
        message.drop(repeats)
        message.add(Doubt.CONDITIONAL, (message.clauses[0][0], message.clauses[-1][1]))
    elif no:
        _answer(message, no, SignalKind.DENY, SignalKind.REFUSE)
        message.drop(repeats + message.found(SignalKind.AMEND))
    elif any(each.kind is SignalKind.START for each in repeats):
        # "Cancel it", said to the summary of a cancellation, can mean either.
        message.drop(repeats)
        message.add(Doubt.AMBIGUOUS, message.clause(repeats[0].span[0]))


def _repeats(message: MessageScan, finding: SpanFinding) -> bool:
    request = message.current_request
    if not request or not message.asked("confirm"):
        return False
    if finding.kind is SignalKind.INFORM:
        return message.known(finding.subject or "") == finding.value
    if finding.kind is SignalKind.SHORTHAND:
        shorthand = message.playbook.slots[finding.subject or ""].shorthand
        return bool(shorthand and not shorthand.means)
    is_own = finding.kind is SignalKind.START and finding.subject == request.task
    return is_own and not message.found(SignalKind.ANOTHER)
