"""Words beside a yes that only say again what is being confirmed."""

import re
from collections.abc import Iterator
from decimal import Decimal

from turns.core.contracts.base import Span
from turns.core.contracts.menus import picks_in
from turns.core.contracts.state import Question
from turns.core.parsing.example_matches import matches
from turns.core.parsing.message import ParsedMessage
from turns.core.parsing.slot_values import mention_finding
from turns.core.parsing.vocabulary import any_phrase
from turns.core.picks.cues import count_after_all
from turns.core.playbook.slot_values import show_value
from turns.core.playbook.steps import Confirm
from turns.core.values.scan import pattern
from turns.core.values.stems import stem
from turns.core.values.text import WORD, fold

_AFTER_ALL = pattern(r"\bafter all(?= ?[,.!]|$)")
_WHOLE_LIST = pattern(r"\b(?:both|all \w+)(?: items| of them|(?= ?[,.!]|$))")


def repeated_spans(message: ParsedMessage) -> Iterator[Span]:
    """The values, and the phrases, that say again what is being confirmed."""
    vocabulary, request, asked = message.vocabulary, message.current_request, message.state.asked
    phrases = [term for term in vocabulary.task_terms[request.task] if not term.isascii()] if request else []
    for name, slot in message.playbook.slots.items():
        if (known := message.known(name)) is None:
            continue
        yield from (found.span() for found in vocabulary.slots[name].name.finditer(message.folded))
        options = [each for each in vocabulary.slots[name].options if each.subject == known]
        yield from (m.span for m in matches(message.words, options) if len(message.words_in(m.span)) < 5)
        for mention in message.mentions:
            fits = mention.kind == slot.type or (slot.type, mention.kind) == ("money", "number")
            if fits and slot.type != "id" and mention_finding(message, name, mention).value == known:
                yield mention.span
        phrases += [known] if isinstance(known, str) and not known.isascii() else []
    # "Cancel it after all" repeats the task. "I need it after all" may take it back.
    own = [each for each in vocabulary.tasks if request and each.subject == request.task]
    for found in _AFTER_ALL.finditer(message.folded):
        if any(matches(message.words_in(message.clause(found.start())), own)):
            yield found.span()
    yield from _repeated_figures(message, asked) if asked else ()
    if asked and asked.kind == "permission" and asked.subject in vocabulary.permissions:
        yield from (found.span() for found in vocabulary.permissions[asked.subject].finditer(message.folded))
    if phrases:
        yield from (found.span() for found in re.finditer(any_phrase(phrases), message.folded))


def _repeated_figures(message: ParsedMessage, asked: Question) -> Iterator[Span]:
    """The summary's amount, and "all three items" if it lists three."""
    for each in message.mentions:
        is_exact = each.kind == "money" and each.value and not (each.vague or each.partial)
        is_same_currency = each.currency in (None, message.playbook.currency)
        if asked.amount and is_exact and is_same_currency and Decimal(each.value) == Decimal(asked.amount):
            yield each.span
    for match in _WHOLE_LIST.finditer(message.folded):
        if asked.entries and asked.entries == (
            2 if match[0].startswith("both") else count_after_all(match[0])
        ):
            yield match.span()


def summary_terms(message: ParsedMessage) -> set[str]:
    """The words of the summary, as far as the playbook and the state hold them."""
    request, playbook, vocabulary = message.current_request, message.playbook, message.vocabulary
    if request is None:
        return set()
    steps = (step for step in playbook.plans[request.task] if isinstance(step, Confirm))
    wording = [re.sub(r"{.*?}|[?？].*", " ", text) for step in steps for text in step.confirm]
    own = (request.task, *(task for task in playbook.tasks if vocabulary.is_part_of(task, request.task)))
    wording += [playbook.tasks[task].label for task in own]
    wording += [each.text for each in vocabulary.tasks if each.subject in own[1:]]
    for name, slot in playbook.slots.items():
        if message.known(name) is not None and slot.type not in ("money", "number", "date", "time"):
            wording.append(show_value(slot, message.known(name), playbook))
    for name, menus in request.menus.items():
        picked = [pick["id"] for pick in picks_in(message.known(name))]
        wording += [
            text for menu in menus for each in menu.options if each.id in picked for text in each.called
        ]
        # A refund method is also a payment method, since both are picked from one list.
        alike = (slot for slot in playbook.slots.values() if slot.source == playbook.slots[name].source)
        wording += [" ".join(slot.label.split()[-2:]) for slot in alike if picked]
    return {stem(word) for word in WORD.findall(fold(" ".join(wording)))} | vocabulary.id_nouns
