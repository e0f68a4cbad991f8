"""Find words that no reader accounted for, in a message of which other parts were understood."""

from turns.core.contracts.extraction import Signal, SignalKind
from turns.core.contracts.state import UNKNOWN_SLOT, Request
from turns.core.engine.message.draft import MessageDraft
from turns.core.values.reports import Clause
from turns.core.values.stems import terms_of
from turns.core.values.text import blanked, fold, overlap
from turns.core.values.utterances import GREETING, THANKS_OR_GOODBYE
from turns.core.values.withdrawal_words import calls_off

# These account for their own words only: "thanks drop the order" says more.
_SHORT = (SignalKind.GREET, SignalKind.THANK, SignalKind.AFFIRM, SignalKind.AMEND, SignalKind.ANOTHER)
_COURTESY = frozenset(
    terms_of(
        "ok okay yes no nope sure alright great good perfect lovely awesome wonderful cool nice fine"
        " sounds got understood noted so very much all again help helpful kind you're time quick reply update"
        " 好 好的 好吧 行 嗯 哦 收到 明白 知道 非常 辛苦 麻烦 帮助 帮忙 啦 哈 没 不 不用"
    )
)


def may_object_to(message: MessageDraft, request: Request) -> bool:
    """Whether some part of the message may be about this request, and was not acted on."""
    if calls_off(message.text) and not message.find(SignalKind.WITHDRAW):
        return True
    if message.find(SignalKind.DENY) and message.before.asked is None:
        return True
    words = THANKS_OR_GOODBYE.sub(lambda found: " " * len(found[0]), fold(message.text))
    words = GREETING.sub(lambda found: " " * len(found[0]), words)
    read = [signal for signal in message.signals if not _says_nothing_new(signal, request)]
    for signal in read:
        words = blanked(words, message.span_of(signal))
    spans = [message.span_of(signal) for signal in read if signal.kind not in _SHORT]

    def is_unread(clause: Clause) -> bool:
        if any(overlap(span, clause.span) for span in spans) or (
            message.from_articles and "?" in clause.text
        ):
            return False
        return any(term.isalpha() and term not in _COURTESY for term in terms_of(words[slice(*clause.span)]))

    return any(map(is_unread, message.clauses))


def _says_nothing_new(signal: Signal, request: Request) -> bool:
    """As the amount does in "the $700 can stay with you", and words that are only kept for a later lookup."""
    if signal.kind is SignalKind.DENY:
        return True  # a whole statement may have been taken for a no
    if signal.kind is SignalKind.DESCRIBE:
        return signal.subject is None
    held = request.slots.get(signal.subject or "", UNKNOWN_SLOT).value
    return signal.kind is SignalKind.INFORM and signal.value == held
