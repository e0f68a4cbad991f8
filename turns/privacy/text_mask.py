"""Masks a text by showing only what is known to be harmless. Lengths never change, so spans stay valid."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, Literal

import re2

from turns.core.contracts.base import Span
from turns.core.values.address import find_addresses
from turns.core.values.field_names import is_personal_field
from turns.core.values.masking import MASK, recognised_spans
from turns.core.values.text import HAN, find_phrase, fold, narrow, sentences
from turns.privacy.listed_names import chinese_names, english_names, is_listed_name
from turns.privacy.names import (
    STATED_NAME,
    bare_words,
    lone_names,
    names_in_messages,
    names_in_values,
    possible_names,
)
from turns.privacy.vocabulary import TOKEN, Vocabulary, neighbours, vocabulary_of

_AMOUNT = r"[0-9][0-9,]{0,8}(?:\.[0-9]{1,2})?"
# Harmless in any conversation. Only whole tokens inside a match are shown.
_HARMLESS_FORMS = re.compile(
    rf"[$¥£€] ?{_AMOUNT}|{_AMOUNT} ?(?:[元块%]|(?:dollars?|bucks|usd|cny|eur|gbp)\b)"
    r"|[0-9]{1,7}\.[0-9]{1,2}"
    r"|\b(?:[a-z]{3}_[0-9a-f]{24,32}|[0-9a-f]{32}|[qmr][0-9]{1,2}|c[0-9]+-[0-9]{1,2})\b"  # Warrant's own ids
    r"|\b(?:http|version|input|step) [0-9]{1,3}\b"
    r'|(?m:^  file "[^"\n]+", line [0-9]+, in \S+(?:\n    .*)?)'  # a frame of a traceback
    r"|traceback \(most recent call last\)|\b(?:post|patch)(?= /)"
    r"|\b[a-z]+(?:error|exception|timeout)\b"
)
_SPELLED = "zero|oh|one|two|three|four|five|six|seven|eight|nine|[a-z0-9]"
# Personal even if it is made of harmless words. Where there is a group, only that is hidden.
_PERSONAL_FORMS = re.compile(
    rf"{STATED_NAME}"
    r"|(?<![\w$#.,])[0-9]{1,6}[a-z]? (?:[a-z0-9.']+ ){1,3}"
    r"(?:street|st|avenue|ave|road|rd|lane|drive|court|boulevard|blvd)\b"
    rf"|(?<![\w'.])(?:(?:{_SPELLED})[ ,-]+){{2,}}(?:{_SPELLED})(?![\w']|\.[0-9])"
    r"|[〇零幺一二三四五六七八九]{3,}"
    rf"|[{HAN}]{{2,4}}(?:路|街|巷|大道|小区)[0-9]*"
)
_JSON_FIELD = re.compile(r'"([\w.]+)": ?+"?([^",{}\[\]]+)')
_NOT_ASCII = re.compile(r"[^\x00-\x7f\w\U0001f300-\U0001faff]")
_BEFORE_A_SENTENCE = re.compile(r'(?:^|[.!?。:\n"“)])\s*$')

# A term is a label, or a field that the playbook reads, so one word alone is taken for a status or a choice.
# A value is any other data, where even a capital at the start suggests a name.
Kind = Literal["sentence", "term", "value"]


class TextMask:
    """`personal`, `harmless` and `messages` are one conversation's. A personal value is always hidden.

    Each message comes with whether it is the customer's.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        personal: Collection[str] = (),
        harmless: Collection[str] = (),
        messages: Collection[tuple[bool, str]] = (),
    ) -> None:
        self.vocabulary, self.personal = vocabulary, personal
        self._names = names_in_values(personal) | names_in_messages(messages, vocabulary.name_questions)
        self._names |= bare_words(messages, (*vocabulary.commands, *map(fold, harmless)))
        tokens = TOKEN.finditer(fold("\n".join(harmless)))
        self._values = {_plain_number(token[0]) for token in tokens if not token["han"]}
        self._value_pairs = vocabulary_of(harmless).pairs
        # A word of a longer value, such as an article, is no name in that value, but may be one elsewhere.
        self._choices = {each for each in map(fold, harmless) if TOKEN.fullmatch(each)}
        self._passages = [each for each in map(fold, harmless) if " " in each]
        self._messages = [text for _, text in messages]
        self._hidden_in_message = cache(self._apply_rules)
        self._hidden_uses = cache(self._find_hidden_uses)

    def mask(self, text: str, kind: Kind = "sentence") -> str:
        hidden = self.hidden(text, kind)
        return "".join(MASK if is_hidden else each for each, is_hidden in zip(text, hidden, strict=True))

    def hidden(self, text: str, kind: Kind = "sentence") -> list[bool]:
        """For each character."""
        # One word has no neighbours to go by, so it is masked as the messages that it may quote.
        is_lone = kind != "value" and is_listed_name(word := text.lower())
        is_ordinary = is_lone and (kind == "term" or self._hidden_uses(word)) and not self.hides(word)
        return self._apply_rules(narrow(text), kind != "value", with_listed_names=not is_ordinary)

    def hides(self, word: str) -> bool:
        """Whether the folded word, or its plural, is a name here or is hidden in one of the messages."""
        return not self._names.isdisjoint((word, f"{word}s")) or any(self._hidden_uses(word))

    def _find_hidden_uses(self, word: str) -> list[bool]:
        """For each use of the word in a message, whether it is hidden."""
        return [
            any(self._hidden_in_message(narrow(message))[start:end])
            for message in self._messages
            for spelling in {word, f"{word}s" if word.isascii() else word}
            for start, end in find_phrase(fold(message), spelling)
        ]

    def _apply_rules(self, text: str, is_sentence: bool = True, with_listed_names: bool = True) -> list[bool]:
        tokens = list(TOKEN.finditer(text))
        in_form = _covered(text, self._harmless_spans(fold(text)))
        spans = list(self._unknown_spans(text, tokens, in_form, is_sentence))
        spans += chinese_names(tokens, self.vocabulary, _covered(text, spans))
        if with_listed_names:
            names = self._outside_passages(text, english_names(tokens, self.vocabulary, self._choices))
            spans += (span for span in names if not in_form[span[0]])
        return _covered(text, (*spans, *self.personal_spans(text)))

    def _outside_passages(self, text: str, spans: Iterable[Span]) -> list[Span]:
        if not (found := list(spans)):
            return []
        folded = fold(text)
        pieces = (each[start:end] for each in self._passages for start, end in sentences(each))
        known = _covered(text, (span for each in pieces if " " in each for span in find_phrase(folded, each)))
        return [span for span in found if not known[span[0]]]

    def _unknown_spans(
        self, text: str, tokens: list[re.Match[str]], in_form: list[bool], is_sentence: bool
    ) -> Iterator[Span]:
        pairs = dict(neighbours(tokens))
        known = [
            at for at, pair in pairs.items() if pair in self.vocabulary.pairs or pair in self._value_pairs
        ]
        paired = {*known, *(at + 1 for at in known)}
        is_next_a_name = False
        for at, token in reversed(list(enumerate(tokens))):
            word = token[0].lower()
            is_shown = (
                at in paired or _plain_number(word) in self._values or all(in_form[slice(*token.span())])
            )
            is_capitalised = token[0][0].isupper() and token[0][1:2].islower()
            if not is_shown and self.is_word(word):
                # Many names are words too: "Will Price".
                before = text[max(0, token.start() - 8) : token.start()]
                opens = _BEFORE_A_SENTENCE.search(before) and (is_sentence or at > 0)
                is_shown = not is_capitalised or bool(opens and not (is_next_a_name and at in pairs))
            is_next_a_name = is_capitalised and not is_shown
            if not is_shown:
                yield token.span()
        yield from (
            tokens[at].span()
            for at in lone_names(tokens, self.vocabulary.lower_case_pairs, self._names, self._choices)
        )
        # A Chinese name is several tokens.
        for name in (name for name in self._names if len(name) > 1 and not name.isascii()):
            yield from (match.span() for match in re.finditer(name, text))
        # What is neither a token nor punctuation can still spell a name, as circled letters do.
        for symbol in _NOT_ASCII.finditer(text):
            if unicodedata.category(symbol[0]) in ("So", "Mn", "Mc"):
                yield symbol.span()

    def is_word(self, word: str) -> bool:
        words = self.vocabulary.words
        if word in words or (len(word) == 1 and word in "0123456789"):
            return True
        return all(part in words for part in word.removesuffix("'s").split("_")) or (
            len(word) > 4 and word.removesuffix("s") in words
        )

    def _harmless_spans(self, folded: str) -> Iterator[Span]:
        yield from (match.span() for match in _HARMLESS_FORMS.finditer(folded))
        for pattern in self.vocabulary.id_patterns:
            # Digits alone may be a zip code, and a longer run of letters a name.
            for match in _compiled(pattern).finditer(folded):
                found = match.group()
                if (
                    re.search("[0-9]", found)
                    and re.search("[a-z]", found)
                    and not re.search("[a-z]{4}", found)
                ):
                    yield match.span()

    def personal_spans(self, text: str) -> Iterator[Span]:
        """What is hidden because it looks personal, and not merely because it is unknown."""
        folded, tokens = fold(text), list(TOKEN.finditer(text))
        names = possible_names(tokens, self.vocabulary.lower_case_pairs, self._choices)
        yield from self._outside_passages(text, (tokens[at].span() for at in names))
        yield from recognised_spans(folded, self.personal)
        yield from (span for span, _ in find_addresses(text))
        yield from (match.span(match.lastindex or 0) for match in _PERSONAL_FORMS.finditer(folded))
        yield from (match.span(2) for match in _JSON_FIELD.finditer(folded) if is_personal_field(match[1]))


def runs_of(hidden: list[bool]) -> list[Span]:
    return [run.span() for run in re.finditer("1+", "".join("01"[each] for each in hidden))]


def _covered(text: str, spans: Iterable[Span]) -> list[bool]:
    covered = [False] * len(text)
    for start, end in spans:
        covered[start:end] = [True] * (end - start)
    return covered


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> Any:
    return re2.compile(f"(?i){pattern}")


def _plain_number(token: str) -> str:
    """So that "1,200.00" and "1200" are one value."""
    return token.replace(",", "").removesuffix(".00")
