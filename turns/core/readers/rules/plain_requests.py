"""Two points of grammar that outrank the classifiers, which know few businesses' sentences."""

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import SignalKind
from turns.core.parsing.example_matches import best_first, matches
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.scan import pattern
from turns.core.values.stems import stem

_PARTICIPLE = pattern(r"\b(?:my|our|your|the|a|an) ([a-z]+ed) (?=[a-z])")
_OPENING = r"(?:(?:and|also|then|now|so|please) )*"
_WISH = pattern(
    rf"{_OPENING}(?:i|we)(?:'d like| would like| (?:also |just |really )?(?:want|need)) "
    r"(?:to |an? )?([a-z]+)\b"
)
_COMMAND = pattern(rf"{_OPENING}([a-z]+) (?:me |us )?(?:an?|my|our|the)\b")
_CONDITION = pattern(r"\b(?:if|unless|whether|when|once|in case)\b")


def skip_descriptions(message: MessageScan) -> None:
    """ "My cancelled visit" describes the visit, and asks for no cancellation."""
    vocabulary = message.vocabulary
    for match in _PARTICIPLE.finditer(message.rest):
        tasks = [task for task, terms in vocabulary.task_terms.items() if stem(match[1]) in terms]
        if any(vocabulary.writes[task] for task in tasks):
            message.take(match.span(1))


def read_plain_requests(message: MessageScan) -> None:
    """ "I want to book…" and "Book a…" ask for the task, whatever follows them but a condition."""
    for mention in list(message.mentioned):
        part = mention[0]
        match = _WISH.match(message.folded, *part) or _COMMAND.match(message.folded, *part)
        is_plain = match and not match[1].endswith(("ed", "ing")) and not message.in_question(part[0])
        if not (match and is_plain) or _CONDITION.search(message.folded, max(0, part[0] - 80), part[1] + 80):
            continue
        task = _task_of(message, part, match.span(1))
        if task and all(each.subject != task for each in message.found(SignalKind.START)):
            message.add(SignalKind.START, match.span(1), task)
            message.mentioned.remove(mention)
            message.candidates = []
            message.drop([each for each in message.found(SignalKind.QUESTION) if each.span == part])


def _task_of(message: MessageScan, part: Span, verb: Span) -> str | None:
    """Among the tasks that have this word, the best that a phrase names, or else the classifier's choice."""
    phrases = best_first(matches(message.words_in(part), message.vocabulary.tasks))
    named = [match.example.subject for match in phrases if any(word[:2] == verb for word in match.words)]
    scores = message.topic_scores(message.topic_text([part]))
    scored = [
        t.name for t, score in scores.items() if t.kind == "task" and score >= message.classifier.threshold
    ]
    scored = [
        task for task in scored if stem(message.folded[slice(*verb)]) in message.vocabulary.task_terms[task]
    ]
    return next(iter([task for task in scored if task in named] or named or scored), None)
