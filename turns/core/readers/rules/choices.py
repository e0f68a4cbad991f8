"""Read the option of a `choice` slot."""

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import SignalKind
from turns.core.parsing.example_matches import Match, best_first, matches
from turns.core.parsing.message import Word
from turns.core.parsing.slot_values import may_name_option
from turns.core.readers.rules.scan import MessageScan
from turns.core.readers.rules.slot_assignment import choose_slot
from turns.core.values.negation import NEGATION_TERMS
from turns.core.values.scan import pattern
from turns.core.values.stems import STOP_WORDS, terms_of
from turns.core.values.text import fold

_BY_POSITION = pattern(
    r"\W*(?:the |option |number )?(?:(?P<first>first|former|1st|第一[个种项]|前者)"
    r"|(?P<second>second|2nd|第二[个种项])"
    r"|(?P<last>last|latter|后者|最后一[个种项]))(?: one| option| reason)?(?:,? please)?\W*"
)
_SOFTENERS = frozenset((*STOP_WORDS, "really", "actually", "even", "just", "them", "all"))
_BEFORE_A_DESCRIPTION = pattern(r"(?:\b(?:all|both) (?:of )?(?:my|our)|s (?:that|which) are(?: in)?) $")
# "The suite is too expensive" finds fault with an option, and does not choose it.
_TOO_EXPENSIVE = pattern(
    r"(?: [a-z]+)?? (?:is|are|seems?) (?:way |far |a bit )?too (?:expensive|pricey)|的?太贵"
)
_OTHER_OBJECT = pattern(r" (?:to|help|an?|any(?! ?more| longer)|your?)\b")


def read_asked_choice(message: MessageScan) -> None:
    """When a reason was asked for, "my mistake" is that reason and no apology."""
    if message.asked_slot in message.slots_of_type("choice"):
        read_choices(message)


def read_choices(message: MessageScan) -> None:
    names = message.slots_of_type("choice")
    for clause in message.clauses if names else ():
        picks: dict[Span, dict[str, Match]] = {}
        words, before = message.words_in(clause), message.rest
        for name in names:
            for match in best_first(matches(words, message.vocabulary.slots[name].options)):
                if _is_pick(message, name, match):
                    picks.setdefault(match.span, {}).setdefault(name, match)
        for span in sorted(picks, key=lambda span: span[0] - span[1]):
            slot = choose_slot(message, span, list(picks[span])) if message.is_free(span) else None
            # An option of several words, such as a reason, is a statement of its own.
            is_rejected = " " not in message.folded[slice(*span)] and _TOO_EXPENSIVE.match(
                message.after(span[1])
            )
            if slot and (message.is_denied(span) or is_rejected):
                message.take(span)
            elif slot:
                message.claim(SignalKind.INFORM, span, slot, picks[span][slot].example.subject)
        if message.asked_slot not in names:
            _free_words_of_requests(message, words, before)
    _restore_negated_values(message)
    if message.asked_slot in names and message.asked_slot and not message.has_finding_for(message.asked_slot):
        _read_position(message, message.asked_slot)


def _free_words_of_requests(message: MessageScan, words: list[Word], before: str) -> None:
    """ "Move me to the large room" asks for a task in words that also hold an option."""
    for match in matches(words, message.vocabulary.tasks) if message.rest != before else ():
        if message.is_free(min(match.words)[:2]):
            for start, end, *_ in match.words:
                message.rest = message.rest[:start] + before[start:end] + message.rest[end:]


def _restore_negated_values(message: MessageScan) -> None:
    """The "no longer" of "I no longer need B123" belongs to the reason, so it leaves the id standing."""
    restored = [finding for finding in message.negated_values if not message.negates(finding.span)]
    message.negated_values = [finding for finding in message.negated_values if finding not in restored]
    message.findings += restored


def _is_pick(message: MessageScan, slot: str, match: Match) -> bool:
    end = match.span[1]
    if list(match.words) != sorted(match.words):
        return False
    if any(
        w not in match.words and w.text not in _SOFTENERS
        for w in message.words_in(match.span)
        if w.text.isascii()
    ):
        return False
    if (
        len(match.words) == 1
        and match.example.text.endswith("ing")
        and not match.words[0].text.endswith("ing")
    ):
        return False  # "park" does not pick "parking"
    if match.example.terms[0] in NEGATION_TERMS and _has_another_object(message, end):
        return False
    return not _describes_a_record(message, slot, match.span) and may_name_option(message, slot, match)


def _describes_a_record(message: MessageScan, slot: str, span: Span) -> bool:
    """ "All my standard bookings" says which records are meant, and not what they are to become."""
    slots = message.playbook.slots
    if slot == message.asked_slot or not any(s.fills and slots[s.fills].type == "id" for s in slots.values()):
        return False
    before, following = message.before(span[0]), terms_of(message.after(span[1]))[:1]
    is_before_noun = before.endswith(" my ") and not message.vocabulary.id_nouns.isdisjoint(following)
    return is_before_noun or bool(_BEFORE_A_DESCRIPTION.search(before))


def _has_another_object(message: MessageScan, end: int) -> bool:
    """ "I don't need a receipt" is not "I don't need it"."""
    after = message.after(end)
    following = terms_of(after)[:1]
    names_a_task = any(following == each.terms for each in message.vocabulary.tasks)
    return bool(_OTHER_OBJECT.match(after)) or (
        names_a_task and after.startswith((" the ", " my ", " that "))
    )


def _read_position(message: MessageScan, slot: str) -> None:
    """ "The second one" counts only if every wording of the question lists the options in their order."""
    position = _BY_POSITION.fullmatch(message.folded)
    options = list(message.playbook.slots[slot].options)
    if (
        position
        and len(options) > 1
        and all(_listed(message, slot, ask) == options for ask in message.playbook.slots[slot].ask)
    ):
        option = options[0 if position["first"] else 1 if position["second"] else -1]
        message.claim(SignalKind.INFORM, position.span(position.lastgroup or 0), slot, option)


def _listed(message: MessageScan, slot: str, question: str) -> list[str]:
    words = MessageScan(fold(question), message.state, message.playbook, message.today).words
    found = sorted(matches(words, message.vocabulary.slots[slot].options), key=lambda match: match.span)
    return list(dict.fromkeys(match.example.subject for match in found))
