"""Which pick slots a message can answer, and which of its words are about them."""

from collections.abc import Container, Iterator

from turns.core.contracts.base import Span
from turns.core.parsing.example_matches import Match, matches
from turns.core.parsing.message import ParsedMessage
from turns.core.parsing.slot_values import id_spans, is_in_capitals
from turns.core.picks.lexicon import tokens_of, words_of
from turns.core.picks.phrases import PLAIN_WORDS
from turns.core.playbook.derived import once_for_a_playbook
from turns.core.playbook.model import Playbook
from turns.core.values.scan import TAKEN, pattern
from turns.core.values.text import blanked, overlap

_QUESTION = pattern(
    r"\W*(?:(?:and|but|so|ok|okay|wait) )?(?:(?:what|how)(?! about)|when|where|why|which|is|are|does|did|will"
    r"|do (?:i|you)|(?:can|could|would) (?:my|you (?:please )?(?:tell|check|confirm|explain)))\b"
    r"|.*(?:多少|多久|什么时候|怎么|为什么|有没有)"
)


def may_describe_an_option(words: str, playbook: Playbook, task: str, familiar: Container[str] = ()) -> bool:
    """Whether the words say more than is needed to ask for the task."""
    known, said = _asking_words(playbook)[task], (token.word for token in tokens_of(words))
    return any(word.isalnum() and word not in known and word not in familiar for word in said)


@once_for_a_playbook
def _asking_words(playbook: Playbook) -> dict[str, frozenset[str]]:
    plain = PLAIN_WORDS - {"all", "everything", "both", "original", "cheapest", "cheaper", "expensive"}
    return {name: plain.union(words_of(" ".join(task.examples))) for name, task in playbook.tasks.items()}


def open_picks(message: ParsedMessage) -> list[str]:
    """The one that was asked for first. Then the latest, since that is the likeliest to be corrected."""
    request = message.current_request
    if request is None:
        return []
    slots, asked = message.playbook.slots, message.asked_slot
    offered = [name for name in reversed(request.menus) if name in slots]
    # A menu that only fills another slot is closed, unless that slot is still being asked for.
    offered = [
        name
        for name in offered
        if not slots[name].fills or asked in (name, slots[name].fills) or _is_cued(message, name)
    ]
    if asked in offered and (slots[asked or ""].for_each or slots[asked or ""].many):
        return [asked or ""]
    return sorted(offered, key=lambda name: name != asked)


def _is_cued(message: ParsedMessage, slot: str) -> bool:
    return bool(message.vocabulary.slots[slot].cue.search(message.folded))


def will_collect(message: ParsedMessage, slot: str) -> bool:
    tasks = {match.example.subject for match in matches(message.words, message.vocabulary.tasks)}
    tasks |= {message.current_request.task} if message.current_request else set()
    return any(slot in message.playbook.task_slots[task] for task in tasks)


def words_about_request(message: ParsedMessage, unread: str) -> str:
    """The message without its questions, and without the clauses that turn to another request."""
    words = unread.replace(TAKEN, " ")
    for clause in message.clauses:
        if _QUESTION.match(message.folded, *clause) or any(_is_about_another_request(message, clause)):
            words = blanked(words, clause)
    return words


def _is_about_another_request(message: ParsedMessage, clause: Span) -> Iterator[bool]:
    request, playbook = message.current_request, message.playbook
    assert request
    yield from (not _is_own(message, match) for match in tasks_in(message, clause))
    labels = " ".join(o.label for menus in request.menus.values() for menu in menus for o in menu.options)
    fills = [name for name in request.menus if playbook.slots[name].fills]
    for name in message.slots_of_type("id"):
        held = request.slots.get(name)
        for span in id_spans(message, playbook.slots[name]) if held and held.value else ():
            written = message.folded[slice(*span)].lstrip("#")
            if playbook.slots[name].loose and written.isalpha() and not is_in_capitals(message, span):
                continue
            listed = any(_is_cued(message, each) for each in fills) or written in labels.lower()
            yield (
                overlap(span, clause)
                and not str(held and held.value).lower().endswith(written)
                and not listed
            )


def tasks_in(message: ParsedMessage, clause: Span) -> list[Match]:
    return list(matches(message.words_in(clause), message.vocabulary.tasks))


def _is_own(message: ParsedMessage, match: Match) -> bool:
    """ "Refund it to my card", during a return, is about that return."""
    assert message.current_request
    task, vocabulary = match.example.subject, message.vocabulary
    own = message.current_request.task
    shared = all(word.stem in vocabulary.task_terms[own] for word in match.words)
    if task == own or vocabulary.is_part_of(task, own) or shared:
        return True
    # A task that asks for the very same things shares this one's example phrases.
    return message.playbook.task_slots[task] == message.playbook.task_slots[own]
