"""Read declined values, and granted or refused permissions. A decline is never a refusal, nor the reverse."""

from itertools import pairwise

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.parsing.permissions import permission_findings
from turns.core.playbook.steps import Collect
from turns.core.readers.learned.ngrams import tokens
from turns.core.readers.learned.shipped import Act, SlotStance, slot_stance_of
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.scan import pattern
from turns.core.values.text import inside, overlap

_MAX_NAMES = 20
_SAME_AS_ASKED = pattern(r"同号|同上|同手机|同电话|一样的?|就是[手电][机话]|\bsame as\b|\bthe one on file\b")


def read_permissions(message: MessageScan) -> None:
    for name in message.playbook.permissions:
        for finding in permission_findings(message, name, message.rest):
            message.claim(finding.kind, finding.span, finding.subject)


def read_declines(message: MessageScan) -> None:
    slots, asked = message.vocabulary.slots, message.asked_slot
    names = [(m.span(), slot) for slot, words in slots.items() for m in words.name.finditer(message.rest)]
    for (earlier, _), (name, slot) in pairwise([((0, 0), ""), *sorted(names)[:_MAX_NAMES]]):
        said = next((span for span, _ in message.acts if inside(name, span)), None)
        if not said or overlap(earlier, name) or message.has_finding_for(slot):
            continue
        stance = SlotStance.DECLINES if name in message.forgotten_names else _stance(message, said, name)
        # Beside a value or its cue, only the name is used up.
        is_alone = message.is_free(said) and not any(
            w.cue.search(message.rest, *said) for w in slots.values()
        )
        if stance is SlotStance.DECLINES:
            message.drop([each for each in message.found(SignalKind.WITHDRAW) if overlap(each.span, said)])
            message.claim(SignalKind.DECLINE, said if is_alone else name, slot)
        elif stance is SlotStance.SAME:
            message.claim(Doubt.AMBIGUOUS, said if is_alone else name, slot)
        elif stance is SlotStance.OFFERS and asked and not message.findings and _is_fallback(message, slot):
            message.claim(SignalKind.DECLINE, said, asked)
    if asked and not message.has_finding_for(asked) and not message.found(SignalKind.WITHDRAW):
        _read_decline_of_asked(message, asked)


def _stance(message: MessageScan, said: Span, name: Span) -> SlotStance:
    around = message.masked((max(said[0], name[0] - 80), name[0])), message.masked((name[1], said[1]))[:80]
    text = " § ".join(around)
    for words in message.vocabulary.slots.values():
        text = words.name.sub(" 0 ", text)
    stance, score = slot_stance_of(text)
    message.note(stance, score)
    return stance


def _read_decline_of_asked(message: MessageScan, slot: str) -> None:
    no = message.says(Act.NO)
    # A bare no beside other words corrects something, and declines nothing.
    if no and len(tokens(message.folded[slice(*no)])) < 3 and not message.says_only(Act.NO, Act.COURTESY):
        no = None
    if (span := message.says(Act.UNKNOWN) or no) and message.is_free(span):
        message.claim(SignalKind.DECLINE, span, slot)
    elif match := _SAME_AS_ASKED.search(message.rest):
        message.claim(Doubt.AMBIGUOUS, match.span(), slot)


def _is_fallback(message: MessageScan, slot: str) -> bool:
    """Whether the slot can be given in place of the one that was asked for."""
    steps = message.playbook.plans[message.current_request.task] if message.current_request else ()
    groups = (group for step in steps if isinstance(step, Collect) for group in step.groups if slot in group)
    return any(message.asked_slot in group[: group.index(slot)] for group in groups)
