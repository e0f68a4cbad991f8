"""Find the tasks and answers that a message is about, by the playbook's phrases and by its classifier."""

from collections.abc import Iterator
from itertools import islice

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Doubt, SignalKind, TopicScore
from turns.core.parsing.example_matches import Match, best_first, matches
from turns.core.parsing.message import Word
from turns.core.readers.learned.ngrams import tokens
from turns.core.readers.learned.shipped import Act, Stance, stance_of
from turns.core.readers.learned.topics import Topic
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.scan import pattern
from turns.core.values.stems import STOP_WORDS, stem, terms_of
from turns.core.values.text import inside, overlap
from turns.core.values.utterances import is_question

MIN_LEAD = 0.1  # of the best topic over the next, to act without asking
MIN_OFFERED = 0.05
_STRICTER = 0.2  # added to the threshold beside another topic, or while a request is open
_MIN_FOR_PHRASE = 0.12  # the score that is enough beside an example's own words
_FRAME = terms_of("but also tell know want need like just now so")
_MIN_FOR_POLICY = 0.6
_SURE_OF_A_REPORT = 0.9  # below this, the customer is asked whether the task was wanted
_MAX_CLAUSES = 60
_MAX_PARTS = 12
_WANTING = (Stance.WANTS, Stance.UNABLE, Stance.REFUSES)
_REMARKS = {Act.YES, Act.NO, Act.WAIT, Act.COURTESY}
_INTENTS = (SignalKind.START, SignalKind.WITHDRAW, SignalKind.QUESTION, SignalKind.PROGRESS)
_TENSE = pattern(r"\b(?:did|will|when)\b|n't")
# Fixed, because a stop must not depend on how the classifier was last fitted.
_CALLS_OFF = pattern(r"\bnever ?mind(?: about)? (?:the|my|that|this) $")
_ITS = pattern(r"\bits?\b")
_ENDS_A_NOUN = pattern(r"\W*$| (?:a[nst]d?|because|since|for|with|on|in|to|please|now|today|i|that)\b|[^ -~]")
_ONLY_ASKS = pattern(
    r"\W*(?:(?:and|but|so) )?(?:which of (?:my|our)\b"
    r"|why (?!not\b|(?:can'?t|cannot|won'?t|don'?t|am|can) (?:i|you|we)\b))"
)
_REPORTS = pattern(
    r"\W*(?:i|we)(?:'ve| have| had)? (?:(?:just|recently|already) )?([a-z]+ed|bought) (?!to\b)"
)
_WHERE = pattern(r"\b(?:where|when|what)\b")


def read_questions(message: MessageScan) -> None:
    for clause in message.clauses[:_MAX_CLAUSES]:
        for match in best_first(matches(message.free_words(clause), message.vocabulary.answers)):
            is_asked = len(match.words) > 1 or message.in_question(match.span[0])
            if (
                is_asked
                and message.is_free(match.span)
                and _stands(message, match, Topic("answer", match.example.subject))
            ):
                message.claim(SignalKind.QUESTION, match.span, match.example.subject)


def read_topics(message: MessageScan) -> None:
    implied = list(_implied_words(message))
    id_nouns, writes = message.vocabulary.id_nouns, message.vocabulary.writes
    for clause in message.clauses[:_MAX_CLAUSES]:
        words = sorted(message.free_words(clause) + [word for word in implied if inside(word[:2], clause)])
        found = []
        for match in best_first(matches(words, message.vocabulary.tasks))[:20]:
            # Two requests can be about the same thing, but share no other word.
            written = [word for word in match.words if word.text]
            own = sorted([word for word in written if word.stem not in id_nouns] or written)
            if own and not _only_resembles(message, match, own):
                found.append((match, own, _stance(message, own)))
        # "Cancel the booking change" names one task, so the one that is being dropped is read first.
        # A write goes before a short lookup, but not before "how much is the refund".
        found.sort(key=lambda f: (f[2] is not Stance.REFUSES, not (writes[f[0].example.subject] or f[1][2:])))
        for match, own, stance in found:
            is_free = all(message.is_free(word[:2]) for word in own)
            task = Topic("task", match.example.subject)
            if is_free and (stance is Stance.REFUSES or _stands(message, match, task)):
                _read_task(message, match.example.subject, own, stance, match.example.text)
    _read_paraphrases(message)
    if message.unsupported and not message.found(*_INTENTS):
        message.add(SignalKind.UNSUPPORTED, message.unsupported[0])


def _implied_words(message: MessageScan) -> Iterator[Word]:
    """An id implies its noun, as does "it" in a question. An amount implies "money", and any thing "item"."""
    vocabulary, slots = message.vocabulary, message.playbook.slots
    for finding in message.found(SignalKind.INFORM, *Doubt)[:100]:
        if slot := finding.subject:
            is_typed = slots[slot].type in ("money", "address")
            terms = (stem(slots[slot].type),) if is_typed else vocabulary.slots[slot].id_noun
            yield from (Word(*finding.span, "", term) for term in terms)
    for words in vocabulary.slots.values():
        for match in words.shorthand.finditer(message.rest) if words.id_noun else ():
            if message.in_question(match.start()) or _WHERE.search(message.before(match.start())):
                yield from (Word(*match.span(), "", term) for term in words.id_noun)
    for finding in message.negated_values[:1]:
        for match in _ITS.finditer(message.rest, finding.span[1]):
            yield from (Word(*match.span(), "", t) for t in vocabulary.slots[finding.subject or ""].id_noun)
    things = {terms_of(slot.label) for slot in slots.values() if slot.type == "pick" and slot.many}
    for verb, article, word in zip(message.words, message.words[1:], message.words[2:200], strict=False):
        is_object = verb.stem in vocabulary.terms and article.text in ("the", "my")
        if is_object and word.stem not in vocabulary.terms and message.is_free(word[:2]):
            yield from (Word(word.start, word.end, "", term) for terms in things for term in terms)


def _only_resembles(message: MessageScan, match: Match, own: list[Word]) -> bool:
    """ "Ship it" is not "has it shipped", and the "address" of "e-mail address" is a slot's name."""
    is_past = any(w.text.endswith(("ed", "ing")) for w in own) or _TENSE.search(message.before(own[-1].start))
    if match.example.text.endswith("ed") and not is_past:
        return True
    return any(
        word.stem in slot.terms and slot.name.fullmatch(message.before(word.start).strip().rpartition(" ")[2])
        for word in own
        for slot in message.vocabulary.slots.values()
    )


def _stands(message: MessageScan, match: Match, topic: Topic) -> bool:
    """A phrase stands unless the words around it make the classifier read something else."""
    span = message.part(match.span[0])[0], message.part(match.span[1] - 1)[1]
    text = message.topic_text([span])
    only_tells = topic.kind == "answer" or not message.vocabulary.writes[topic.name]
    is_exact = {*terms_of(text)} - message.vocabulary.id_nouns <= {*match.example.terms, *_FRAME}
    if (only_tells and is_exact) or not (scores := message.topic_scores(text)):
        return True
    own, (rival, best), threshold = scores[topic], next(iter(scores.items())), message.classifier.threshold
    if only_tells:
        is_second = any(overlap(each.span, span) for each in message.found(*_INTENTS))
        return _winner(scores, threshold if is_second else _MIN_FOR_PHRASE) == topic
    # "Cancel my subscription" holds the phrase "cancel", and is a longer phrase of the off-topic stock.
    is_other = any(
        each.span[0] == match.span[0]
        and {*each.words} - {*match.words}
        and _ENDS_A_NOUN.match(message.after(each.span[1]))
        for each in matches(message.words_in(span), message.classifier.stock)
    )
    if is_other and own < threshold + _STRICTER and message.vocabulary.id_nouns.isdisjoint(terms_of(text)):
        message.unsupported.append(span)
        return False
    return rival.kind == "task" or best < threshold + _STRICTER


def _stance(message: MessageScan, own: list[Word]) -> Stance:
    (start, end), part = (own[0].start, own[-1].end), message.part(own[0].start)
    ending = next((each for each in ("ed", "ing") if any(word.text.endswith(each) for word in own)), "")
    is_plural = own[0].text == f"{own[0].text.rstrip('s')}s" and own[0].stem != own[0].text
    ending = ending or "s" * is_plural
    before = message.masked((max(part[0], start - 80), start))
    last = next((span[1] for span, _ in message.acts if span[1] >= end), end)
    after = message.masked((end, min(last, end + 80)))
    nouns = message.vocabulary.id_nouns
    words = ("0" if stem(word) in nouns else word for word in tokens(f"{before} § {ending} {after}"))
    stance, score = stance_of(" ".join(words))
    message.note(stance, score)
    is_negated = stance not in (Stance.UNABLE, Stance.AWAITS) and message.negates((start, end), by_no=True)
    is_called_off = _CALLS_OFF.search(message.folded, part[0], start)
    return Stance.REFUSES if is_negated or is_called_off else stance


def _asks_or_reports(message: MessageScan, task: str, part: Span) -> Stance | None:
    """ "Why is a booking final?" and "I booked a room" ask for no booking, whatever the classifiers say."""
    if _ONLY_ASKS.match(message.folded, *part):
        return Stance.ASKS_RULES
    if not (report := _REPORTS.match(message.folded, *part)) or message.asks_for_something(part):
        return None
    verbs = {stem(each.split()[0].lower()) for each in message.playbook.tasks[task].examples}
    return Stance.MENTIONS if stem(report[1].replace("bought", "buy")) in verbs else None


def _read_task(message: MessageScan, task: str, own: list[Word], stance: Stance, example: str) -> None:
    # A quote that took in the id would put the request after its own value.
    span, writes = (own[0].start, own[-1].end), message.vocabulary.writes[task]
    may_start = writes and stance not in (Stance.REFUSES, Stance.AWAITS)
    if message.folded.strip(" .!?。") == example.strip(" .!?。"):
        stance = Stance.WANTS
    elif may_start and (told := _asks_or_reports(message, task, message.part(span[0]))):
        stance, example = stance if stance is Stance.MENTIONS else told, ""
    if stance is Stance.REFUSES and "not" not in terms_of(example):
        if writes or any(request.task == task for request in message.state.requests):
            message.add(SignalKind.WITHDRAW, span, task)
        for word in message.words_in((max(message.part(span[0])[0], span[0] - 14), span[0])):
            message.take(word[:2])
    # An example that is itself a question or a report asks for the task in just that way.
    elif not writes or stance in _WANTING or is_question(example) or example.endswith("ed"):
        message.add(SignalKind.START, span, task)
    elif stance is Stance.AWAITS and message.state.opened:
        message.add(SignalKind.PROGRESS, span)
    else:
        message.mentioned.append((message.part(span[0]), stance, own[0].text))
    for word in own:
        message.take(word[:2])


def _read_paraphrases(message: MessageScan) -> None:
    """Score what no phrase has matched: as a whole, and part by part in case it holds several topics."""
    is_answering = bool(message.asked_slot or message.awaits_consent)
    used = [each.span for each in message.found(*_INTENTS, SignalKind.PERSON, SignalKind.REFUSE)]
    used += message.unsupported + message.agreed
    values = [each.span for each in message.found(SignalKind.INFORM, SignalKind.DESCRIBE, SignalKind.DECLINE)]
    is_alone = not message.found(*_INTENTS, SignalKind.PERSON)
    parts = []
    for part in message.parts[:_MAX_PARTS]:
        acts = {act for span, act in message.acts if overlap(span, part)}
        has_value = any(overlap(part, span) for span in values)
        is_answer = is_answering and (has_value or Act.OTHER not in acts)
        is_statement = (is_answering or not is_alone) and not message.asks_for_something(part)
        if not (acts <= _REMARKS or is_answer or is_statement or any(overlap(part, span) for span in used)):
            parts.append(part)
    if not (scores := message.topic_scores(message.topic_text(parts))):
        return
    is_report = any(stance is Stance.MENTIONS for _, stance, _ in message.mentioned)
    is_surely_a_report = is_report and message.labels.get(Stance.MENTIONS, 0) >= _SURE_OF_A_REPORT
    is_busy = is_answering or message.current_request is not None
    strict = message.classifier.threshold + _STRICTER
    whole = _winner(scores, strict - _STRICTER * (is_alone and not is_busy and not is_report))
    asking = [part for part in parts if message.asks_for_something(part)]
    asking = asking if len(asking) > 1 or not whole else []
    apart = {_winner(message.topic_scores(message.topic_text([p])), strict): [p] for p in asking[2::-1]}
    named = {topic: spans for topic, spans in apart.items() if topic}
    if values and not any(map(message.asks_for_something, parts)):
        # A statement that gives a value is no question, and leaves nothing to ask about.
        whole = whole if whole and whole.kind == "task" and scores[whole] >= strict else None
        scores = {}
    for topic, spans in ({whole: parts} if whole and len(named) < 2 else named).items():
        _read_paraphrase(message, topic, spans)
    if not message.found(*_INTENTS, SignalKind.PERSON) and not is_surely_a_report:
        _offer_candidates(message, scores, message.classifier.threshold if is_busy else MIN_OFFERED)


def _winner(scores: dict[Topic, float], threshold: float) -> Topic | None:
    best, second, *_ = *scores.values(), 0, 0
    return next(iter(scores)) if best >= threshold and best - second >= MIN_LEAD else None


def _read_paraphrase(message: MessageScan, topic: Topic, spans: list[Span]) -> None:
    whole, vocabulary = (spans[0][0], spans[-1][1]), message.vocabulary
    if topic.name == message.playbook.default_task and message.found(SignalKind.INFORM):
        return  # its values open it
    if topic.kind == "answer":
        message.add(SignalKind.QUESTION, whole, topic.name)
    elif not vocabulary.writes[topic.name]:
        message.add(SignalKind.START, whole, topic.name)
    elif not any(overlap(whole, part) for part, _, _ in message.mentioned):
        others = [span for span in spans if not _asks_or_reports(message, topic.name, span)]
        if others != spans and not any(map(message.asks_for_something, others)):
            return
        # The first word that could be the task's name stands in for it.
        words = [w for w in message.words_in(whole) if w.text not in STOP_WORDS and message.is_free(w[:2])]
        terms = vocabulary.task_terms[topic.name] - vocabulary.id_nouns - {"not", "want", "get"}
        own = [word for word in words if word.stem in terms][:1]
        if own and (stance := _stance(message, own)) not in (Stance.WANTS, Stance.UNABLE):
            _read_task(message, topic.name, own, stance, "")
        elif own or not _DOES_NOT_WANT_TO.search(message.folded, *whole):
            message.add(SignalKind.START, whole, topic.name)


_DOES_NOT_WANT_TO = pattern(
    r"^(?:please )?(?:do not|don'?t)\b|(?:not|n'?t) (?:want|need|wish) to\b|别|不要|不用"
)


def _offer_candidates(message: MessageScan, scores: dict[Topic, float], least: float) -> None:
    for part, stance, name in message.mentioned[:1]:
        # However a question about a task's rules is put, the answer to it is that task's policy.
        policy = f"{name} policy" if name.isascii() else f"{name}政策"
        found = _winner(message.topic_scores(policy), _MIN_FOR_POLICY)
        if stance is Stance.ASKS_RULES and found and found.kind == "answer":
            message.add(SignalKind.QUESTION, part, found.name)
            return
    goes_on = message.found(SignalKind.INFORM) and (message.current_request or message.playbook.default_task)
    if max(scores.values(), default=0) >= least and not message.unsupported and not goes_on:
        best = islice(scores.items(), 3)
        message.candidates = [TopicScore(kind=t.kind, name=t.name, score=s) for t, s in best if s > 0]
