"""Replaces each personal value, in any spelling, with one pseudonym that is valid for its slot."""

import re
import string
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from itertools import count

import phonenumbers

from traces.cases.hidden_text import HiddenText
from traces.cases.personal_values import PersonalValues
from turns.core.contracts.base import Span, Value
from turns.core.playbook.model import Playbook
from turns.core.playbook.slot_values import BadValue, parse_value, show_value
from turns.core.playbook.slots import Slot
from turns.core.values.field_names import is_field_name
from turns.core.values.numerals import HAN_DIGITS
from turns.core.values.text import HAN, fold

_NAMES = ("Alex", "Morgan", "Robin", "Ellis", "Jamie", "Quinn", "Casey", "Harper", "Riley", "Sawyer")
_CITIES = ("Springfield", "Fairview", "Riverton", "Lakewood", "Oakdale")
_HAN_NAME = "张三李四王五赵六孙七周八"
_EMAIL = re.compile(r"[a-z0-9à-ɏ][a-z0-9à-ɏ._%+'-]{0,63}@(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}")
_WORD = re.compile("[a-zà-ɏ]{2,}")
_HAN = re.compile("[一-鿿]")
_PIECE = re.compile(rf"[{HAN}]|[^\W_{HAN}]+|[^\x00-\x7f\s]")
_RARE_HAN = 0x7E00
_SHORTEST_ID = 5
_LOCAL_DIGITS = 7  # the other digits of a phone number only identify the region


class Pseudonyms:
    """Pseudonyms are numbered in sequence, so a pseudonym reveals nothing about the real value."""

    def __init__(self, personal: PersonalValues, playbook: Playbook) -> None:
        self._playbook = playbook
        self._hidden = HiddenText(personal, playbook)
        self._vocabulary = self._hidden.vocabulary.words
        self._taken = fold(" ".join([*personal.known, *(value for _, value in personal.by_kind)]))
        self._by_value: dict[str, str] = {}  # by folded value
        self._numbers: dict[Decimal, Decimal] = {}
        self._choices: dict[str, dict[str, str]] = {}  # by the slot's label
        self._common_word_names: set[str] = set()  # names that are ordinary words too, such as Will
        self._issued: dict[tuple[str, str], str] = {}
        for kind, value in personal.by_kind:
            self._register(kind, value)
        for slot, given, quotes in personal.of_slots:
            self._register_slot(slot, given, quotes)
        for value in (*personal.known, *(value for _, value in personal.by_kind)):
            # People's ids and greetings are often made of the same names as their e-mail addresses.
            for address in _EMAIL.findall(fold(value)):
                for word in _WORD.findall(address.partition("@")[0]):
                    if len(word) > 2 and word not in self._vocabulary:
                        self._register("name", word)
        self._keep_key_order(personal.results)

    def _keep_key_order(self, value: Value) -> None:
        """Records that are keyed by id are offered in the order of their ids, so pseudonyms must keep it."""
        if isinstance(value, dict):
            ids = sorted(key for key, item in value.items() if not self._is_field(key, item))
            pseudonyms = [self.text(key) for key in ids]
            if pseudonyms != sorted(pseudonyms) and set(ids).isdisjoint(pseudonyms):
                self._by_value |= zip(map(fold, ids), sorted(pseudonyms), strict=True)
            value = list(value.values())
        for item in value if isinstance(value, list) else ():
            self._keep_key_order(item)

    def value(self, value: Value) -> Value:
        if isinstance(value, dict):
            return {
                key if self._is_field(key, item) else self.text(key): self.value(item)
                for key, item in value.items()
            }
        if isinstance(value, list):
            return [self.value(item) for item in value]
        if isinstance(value, int | float) and not isinstance(value, bool):
            return self._number(value)
        return self.text(value, is_data=True) if isinstance(value, str) else value

    def _is_field(self, key: str, item: Value) -> bool:
        is_named_by_playbook = key in self._hidden.vocabulary.fields and key not in self._by_value
        return is_named_by_playbook or is_field_name(key, item)

    def _number(self, number: float) -> Value:
        """A tool may return 83417 or 83417.0 for what the customer typed as $83,417."""
        if (replacement := self._numbers.get(Decimal(str(number)))) is not None:
            return type(number)(replacement)
        pseudonym = self.text(str(number))
        with suppress(ValueError):
            return type(number)(pseudonym)
        return pseudonym

    def text(self, text: str, *, is_data: bool = False) -> str:
        """Data is a value or a fact, as opposed to a message or a quote of one."""
        folded, pieces, done = fold(text), [], 0
        chosen: list[tuple[Span, str]] = []
        for (start, end), replace_with in self._matches(text, folded):
            if not any(start < right and left < end for (left, right), _ in chosen):
                chosen.append(((start, end), replace_with(text[start:end])))
        chosen += self._other_masked_spans(text, chosen, is_data)
        for (start, end), pseudonym in sorted(chosen):
            pieces += [text[done:start], pseudonym]
            done = end
        return "".join([*pieces, text[done:]])

    def _matches(self, text: str, folded: str) -> Iterator[tuple[Span, Callable[[str], str]]]:
        yield from ((match.span(), self._email) for match in _EMAIL.finditer(folded))
        for value in sorted(self._by_value, key=len, reverse=True):
            for match in re.finditer(_pattern(value), folded) if value.split()[0] in folded else ():
                if (
                    value not in self._common_word_names
                    or match[0] == folded
                    or text[match.start()].isupper()
                ):
                    yield match.span(), self._pseudonym_for

    def _other_masked_spans(
        self, text: str, chosen: list[tuple[Span, str]], is_data: bool
    ) -> list[tuple[Span, str]]:
        """Replace everything else that is masked for engineers, so a case reveals no more than pages do."""
        spans = self._hidden.spans(text, [span for span, _ in chosen], is_data)
        return [(span, self._same_shape(text[slice(*span)])) for span in spans]

    def _pseudonym_for(self, written: str) -> str:
        pseudonym = self._by_value[" ".join(fold(written).split())]
        if pseudonym in _NAMES or pseudonym.istitle():
            return (
                pseudonym.lower()
                if written.islower()
                else pseudonym.upper()
                if written.isupper()
                else pseudonym
            )
        return pseudonym

    def _issue(self, kind: str, value: str, make: Callable[[int], str]) -> str:
        key = (kind, fold(value))
        if key not in self._issued:
            fresh = (make(n) for n in range(sum(each == kind for each, _ in self._issued) + 1, 2000))
            unused = (each for each in fresh if each not in self._issued.values() and fold(each) != key[1])
            self._issued[key] = next((each for each in unused if fold(each) not in self._taken), make(0))
        return self._issued[key]

    def _email(self, written: str) -> str:
        return self._issue("email", written, lambda n: f"person{n}@example.com")

    def _same_shape(self, written: str) -> str:
        places = [at for at, each in enumerate(fold(written)) if each in string.digits or each in HAN_DIGITS]
        if len(places) < _LOCAL_DIGITS or re.search("[a-zà-ɏ]", fold(written)):
            return _PIECE.sub(lambda piece: self._piece(piece[0]), written)
        characters = list(written)
        digits = "".join(str(HAN_DIGITS.get(written[at], fold(written[at]))) for at in places)
        if self._is_phone("+" + digits if "+" in fold(written) else digits):
            places = places[-_LOCAL_DIGITS:]
            other = self._issue("phone", digits[-_LOCAL_DIGITS:], lambda n: f"555{99 + n:04}")
        else:
            other = self._piece(digits)
        for at, digit in zip(places, other, strict=True):
            characters[at] = "零一二三四五六七八九"[int(digit)] if written[at] in HAN_DIGITS else digit
        return "".join(characters)

    def _is_phone(self, number: str) -> bool:
        try:
            return phonenumbers.is_valid_number(phonenumbers.parse(number, self._playbook.region))
        except phonenumbers.NumberParseException:
            return False

    def _piece(self, written: str) -> str:
        """One word, number or Chinese character, replaced alike wherever it stands."""
        if not written.isalnum():
            return written if unicodedata.category(written)[0] == "P" else "?"
        if _HAN.match(written):
            return self._issue("han", written, lambda n: chr(_RARE_HAN + n))
        other = self._issue("other", written, lambda n: _scrambled(fold(written), n))
        return "".join(new.upper() if old.isupper() else new for old, new in zip(written, other, strict=True))

    def _register(self, kind: str, value: str) -> None:
        key = " ".join(fold(value).split())
        if kind == "account":
            self._register_account(value)
        elif kind == "name" and (words := _WORD.findall(key)) and words != [key]:
            for word in words:
                self._register(kind, word)
        elif len(key) > 1 and key not in self._by_value and not _EMAIL.search(key):
            self._by_value[key] = self._issue(kind, key, lambda n: _fake_value(kind, value, n))
            if key in self._vocabulary:
                self._common_word_names.add(key)

    def _register_account(self, value: str) -> None:
        """An id such as `jo_smith_1001` may contain a name. Short ids look like quantities: skip them."""
        if len(value) < _SHORTEST_ID or "@" in value or fold(value) in self._by_value:
            return
        pieces = re.split(r"([\W_]+)", value)
        for at, piece in enumerate(pieces):
            if piece.isalpha() and fold(piece) not in self._vocabulary and len(piece) > 1:
                self._register("name", piece)
                pieces[at] = (
                    self._pseudonym_for(piece) if fold(piece) in self._by_value else self._same_shape(piece)
                )
            elif piece.isalnum() and not piece.isalpha():
                pieces[at] = self._same_shape(piece)
        self._by_value[fold(value)] = "".join(pieces)

    def _register_slot(self, slot: Slot, value: Value, quotes: list[str]) -> None:
        if not isinstance(value, str) or slot.type in ("email", "phone"):
            return
        if slot.type in ("text", "place"):
            self._register("name" if slot.type == "text" else "city", value)
            return
        if slot.type == "choice":
            # Assign options in order, even if that gives the real one: skipping it would reveal it.
            given = self._choices.setdefault(slot.label, {})
            self._by_value[fold(value)] = given.setdefault(
                value, list(slot.options)[len(given) % len(slot.options)]
            )
        elif fold(value) not in self._by_value:
            self._by_value[fold(value)] = self._issue(
                "slot", value, lambda n: self._valid_slot_value(slot, value, n)
            )
            if slot.type in ("money", "number"):
                self._numbers[Decimal(value)] = Decimal(self._by_value[fold(value)])
        shown = show_value(slot, self._by_value[fold(value)], self._playbook)
        for spelling in (show_value(slot, value, self._playbook), *quotes):
            if slot.type != "id" or fold(value) not in fold(spelling):
                self._by_value.setdefault(" ".join(fold(spelling).split()), shown)

    def _valid_slot_value(self, slot: Slot, value: str, n: int) -> str:
        """Keep the shortest prefix of the value that the slot's pattern or range requires."""
        if slot.type == "date":
            return _fake_value("birth", value, n)
        whole = value.removesuffix(".00") if slot.type == "money" else value
        for kept in range(len(whole) // 2 + 1):
            candidate = whole[:kept] + _scrambled(whole[kept:], n)
            with suppress(BadValue):
                return str(parse_value(slot, candidate, self._playbook, date.min))
        return _scrambled(value, n)


def _pattern(value: str) -> str:
    """Match whole words and numbers only, not part of a longer word, number or amount."""
    before = "(?<![0-9.$])" if value[0].isdigit() else "(?<![a-zà-ɏ])" if _WORD.match(value[0] * 2) else ""
    after = (
        r"(?![0-9]|\.[0-9])" if value[-1].isdigit() else "(?![a-zà-ɏ])" if _WORD.match(value[-1] * 2) else ""
    )
    return before + r"\s+".join(map(re.escape, value.split())) + after


def _fake_value(kind: str, value: str, n: int) -> str:
    if kind == "birth":
        return (date(1980, 1, 14) + timedelta(days=366 * (n % 20) + n // 20)).isoformat()
    if kind == "code" or _HAN.search(value):
        return _scrambled(value, n)
    if kind == "street":
        return f"{100 + n} Sample Street"
    if kind == "unit":
        return f"Unit {n}"
    words = _NAMES if kind == "name" else _CITIES
    return words[(n - 1) % len(words)] + "a" * ((n - 1) // len(words))


def _scrambled(value: str, n: int) -> str:
    """The same format, with every letter and digit derived only from `n` and its position."""
    places = count()

    def other(character: str) -> str:
        plain = fold(character)
        if not plain.isalnum():
            return character
        place = next(places)
        step = place + n // 10**place % 10 if place < 4 else place
        if plain.isdigit():
            return str(step % 10 or int(place == 0))
        if _HAN.match(plain):
            return _HAN_NAME[(step + n - 2) % len(_HAN_NAME)]
        letter = string.ascii_lowercase[step % 26]
        return letter.upper() if character.isupper() else letter

    return "".join(map(other, value))
