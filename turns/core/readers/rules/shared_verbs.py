"""Read two requests that share one verb, as in "change my seat and the meal on B123"."""

from itertools import islice

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import SignalKind
from turns.core.parsing.example_matches import best_first, matches
from turns.core.parsing.findings import SpanFinding
from turns.core.parsing.message import Word
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.scan import pattern

_MAX_REQUESTS = 12
_JOINED = pattern(r"\b(?:and|as well as) (?:also )?(.+?)(?= (?:and|as well as|so|because|then) |$)")
_OBJECT = pattern(r"(?:my|our|the) ")
# With a verb of its own, it is a statement: "and the meal should stay".
_VERB = pattern(
    r"\b(?:is|are|was|were|has|have|had|does|did|can|could|should|must|will|would|needs?|stays?|remains?"
    r"|looks?|seems?)(?:n'?t)?\b|\bwon'?t\b"
)
_RELATIVE = pattern(r"\b(?:that|which|where|since|as|i|we)\b")


def read_shared_verbs(message: MessageScan) -> None:
    for start in message.found(SignalKind.START)[:_MAX_REQUESTS]:
        if not message.vocabulary.writes[start.subject or ""]:
            continue
        end = message.clause(start.span[0])[1]
        for joined in islice(_JOINED.finditer(message.folded, start.span[1], end), _MAX_REQUESTS):
            part = joined.span(1)
            if not _is_an_object(message, part):
                break
            _read_object(message, start, part)


def _is_an_object(message: MessageScan, part: Span) -> bool:
    words = _RELATIVE.split(message.folded[slice(*part)])[0]
    return bool(_OBJECT.match(words)) and not _VERB.search(words)


def _read_object(message: MessageScan, start: SpanFinding, part: Span) -> None:
    vocabulary, started = message.vocabulary, message.found(SignalKind.START)
    if any(part[0] <= each.span[0] < part[1] for each in started):
        return
    verbs = [Word(part[0], part[0], "", word.stem) for word in message.words_in(start.span)[:1]]
    writes = (each for each in vocabulary.tasks if vocabulary.writes[each.subject])
    for match in best_first(matches([*verbs, *message.free_words(part)], writes)):
        own = sorted(word for word in match.words[1:] if word.stem not in vocabulary.id_nouns)
        if own and match.words[0] in verbs:
            if all(each.subject != match.example.subject for each in started):
                message.claim(SignalKind.START, (own[0].start, own[-1].end), match.example.subject)
            return
