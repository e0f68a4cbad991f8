"""Find the tasks and answers that a message is about, by the playbook's example phrases."""

from collections.abc import Iterator

from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.parsing.example_matches import Match, best_first, matches
from turns.core.parsing.message import Word
from turns.core.readers.learned.shipped import Stance
from turns.core.readers.learned.topics import Topic
from turns.core.readers.rules.paraphrases import INTENTS, STRICTER, read_paraphrases, winner
from turns.core.readers.rules.scan import MessageScan
from turns.core.readers.rules.stances import read_task, task_stance
from turns.core.values.scan import pattern
from turns.core.values.stems import stem, terms_of
from turns.core.values.text import inside, overlap

_MIN_FOR_PHRASE = 0.12  # the score that is enough beside an example's own words
_FRAME = terms_of("but also tell know want need like just now so")
_MAX_CLAUSES = 60
_TENSE = pattern(r"\b(?:did|will|when)\b|n't")
_ITS = pattern(r"\bits?\b")
_ENDS_A_NOUN = pattern(r"\W*$| (?:a[nst]d?|because|since|for|with|on|in|to|please|now|today|i|that)\b|[^ -~]")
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
                found.append((match, own, task_stance(message, own)))
        # "Cancel the booking change" names one task, so the one that is being dropped is read first.
        # A write goes before a short lookup, but not before "how much is the refund".
        found.sort(key=lambda f: (f[2] is not Stance.REFUSES, not (writes[f[0].example.subject] or f[1][2:])))
        for match, own, stance in found:
            is_free = all(message.is_free(word[:2]) for word in own)
            task = Topic("task", match.example.subject)
            if is_free and (stance is Stance.REFUSES or _stands(message, match, task)):
                read_task(message, match.example.subject, own, stance, match.example.text)
    read_paraphrases(message)
    if message.unsupported and not message.found(*INTENTS):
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
        is_second = any(overlap(each.span, span) for each in message.found(*INTENTS))
        return winner(scores, threshold if is_second else _MIN_FOR_PHRASE) == topic
    # "Cancel my subscription" holds the phrase "cancel", and is a longer phrase of the off-topic stock.
    is_other = any(
        each.span[0] == match.span[0]
        and {*each.words} - {*match.words}
        and _ENDS_A_NOUN.match(message.after(each.span[1]))
        for each in matches(message.words_in(span), message.classifier.stock)
    )
    if is_other and own < threshold + STRICTER and message.vocabulary.id_nouns.isdisjoint(terms_of(text)):
        message.unsupported.append(span)
        return False
    return rival.kind == "task" or best < threshold + STRICTER
