"""Gives each personal value one stand-in that is valid in its place, however the value is written."""

import re
import string
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from itertools import count

from traces.cases.personal import Personal
from turns.core.contracts.base import Span, Value
from turns.core.playbook.model import Playbook
from turns.core.playbook.slot_values import BadValue, parse_value, show_value
from turns.core.playbook.slots import Slot
from turns.core.playbook.standard_phrases import standard_phrases
from turns.core.values.masking import MASK, mask_text
from turns.core.values.numerals import HAN_DIGITS
from turns.core.values.places import US_STATES
from turns.core.values.text import fold

_NAMES = ("Alex", "Morgan", "Robin", "Ellis", "Jamie", "Quinn", "Casey", "Harper", "Riley", "Sawyer")
_CITIES = ("Springfield", "Fairview", "Riverton", "Lakewood", "Oakdale")
_HAN_NAME = "张三李四王五赵六孙七周八"
_EMAIL = re.compile(r"[a-z0-9à-ɏ][a-z0-9à-ɏ._%+'-]{0,63}@(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}")
_WORD = re.compile("[a-zà-ɏ]{2,}")
_HAN = re.compile("[一-鿿]")
# All that remains of an address once its street, city and zip code have been replaced.
_REGIONS = "|".join(
    [*US_STATES, *US_STATES.values(), "united states", "of america", "usa?", "in", "zip", "code"]
)
_REGION = re.compile(rf"\W*(?:(?:{_REGIONS.lower()})\b\W*)*")
_SHORTEST_ID = 5
_LOCAL_DIGITS = 7  # what is left of a phone number says only where it is from


class Pseudonyms:
    """Stand-ins are counted off in order, so nothing of a value can be worked out from its stand-in."""

    def __init__(self, personal: Personal, playbook: Playbook) -> None:
        self._playbook, self._known = playbook, personal.known
        approved = playbook.model_dump_json(exclude_defaults=True) + str(standard_phrases(playbook.language))
        self._vocabulary = set(_WORD.findall(fold(approved)))
        self._taken = fold(" ".join([*personal.known, *(value for _, value in personal.by_kind)]))
        self._fixed: dict[str, str] = {}  # by folded value
        self._figures: dict[Decimal, Decimal] = {}
        self._choices: dict[str, dict[str, str]] = {}  # by the slot's label
        self._as_written: set[str] = set()  # names that are ordinary words too, such as Will
        self._issued: dict[tuple[str, str], str] = {}
        for kind, value in personal.by_kind:
            self._learn(kind, value)
        for slot, given, quotes in personal.of_slots:
            self._learn_slot(slot, given, quotes)
        for value in (*personal.known, *(value for _, value in personal.by_kind)):
            # People's ids and greetings are often made of the same names as their e-mail addresses.
            for address in _EMAIL.findall(fold(value)):
                for word in _WORD.findall(address.partition("@")[0]):
                    if len(word) > 2 and word not in self._vocabulary:
                        self._learn("name", word)

    def value(self, value: Value) -> Value:
        if isinstance(value, dict):
            return {key if key.isalpha() else self.text(key): self.value(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.value(item) for item in value]
        if isinstance(value, int | float) and not isinstance(value, bool):
            return self._number(value)
        return self.text(value) if isinstance(value, str) else value

    def _number(self, number: float) -> Value:
        """A tool may answer 83417 or 83417.0 for what the customer gave as $83,417."""
        if (figure := self._figures.get(Decimal(str(number)))) is not None:
            return type(number)(figure)
        if str(number) not in self._fixed and str(number) not in self._known:
            return number
        stand_in = self.text(str(number))
        with suppress(ValueError):
            return type(number)(stand_in)
        return stand_in

    def text(self, text: str) -> str:
        folded, pieces, done = fold(text), [], 0
        chosen: list[tuple[Span, str]] = []
        for (start, end), swap in self._matches(text, folded):
            if not any(start < right and left < end for (left, right), _ in chosen):
                chosen.append(((start, end), swap(text[start:end])))
        chosen += self._leftovers(text, chosen)
        for (start, end), stand_in in sorted(chosen):
            pieces += [text[done:start], stand_in]
            done = end
        return "".join([*pieces, text[done:]])

    def _matches(self, text: str, folded: str) -> Iterator[tuple[Span, Callable[[str], str]]]:
        yield from ((match.span(), self._email) for match in _EMAIL.finditer(folded))
        for value in sorted(self._fixed, key=len, reverse=True):
            for match in re.finditer(_pattern(value), folded) if value.split()[0] in folded else ():
                if value not in self._as_written or match[0] == folded or text[match.start()].isupper():
                    yield match.span(), self._fixed_for

    def _leftovers(self, text: str, chosen: list[tuple[Span, str]]) -> list[tuple[Span, str]]:
        """Whatever else an engineer would find masked. So a case shows them nothing that pages hide."""
        hidden = [
            shown == MASK != typed for shown, typed in zip(mask_text(text, self._known), text, strict=True)
        ]
        for (start, end), _ in chosen:
            hidden[start:end] = [False] * (end - start)
        runs = re.finditer("1+", "".join("01"[each] for each in hidden))
        written = ((run.span(), text[slice(*run.span())]) for run in runs)
        return [(span, self._unknown(each)) for span, each in written if not _REGION.fullmatch(fold(each))]

    def _fixed_for(self, written: str) -> str:
        stand_in = self._fixed[" ".join(fold(written).split())]
        if stand_in in _NAMES or stand_in.istitle():
            return (
                stand_in.lower() if written.islower() else stand_in.upper() if written.isupper() else stand_in
            )
        return stand_in

    def _issue(self, kind: str, value: str, make: Callable[[int], str]) -> str:
        key = (kind, fold(value))
        if key not in self._issued:
            fresh = (make(n) for n in range(sum(each == kind for each, _ in self._issued) + 1, 2000))
            unused = (each for each in fresh if each not in self._issued.values() and fold(each) != key[1])
            self._issued[key] = next((each for each in unused if fold(each) not in self._taken), make(0))
        return self._issued[key]

    def _email(self, written: str) -> str:
        return self._issue("email", written, lambda n: f"person{n}@example.com")

    def _unknown(self, written: str) -> str:
        places = [at for at, each in enumerate(fold(written)) if each in string.digits or each in HAN_DIGITS]
        if len(places) < _LOCAL_DIGITS or _WORD.search(fold(written)):
            return self._issue("other", written, lambda n: _scrambled(written, n))
        characters, local = list(written), places[-_LOCAL_DIGITS:]
        number = "".join(str(HAN_DIGITS.get(written[at], fold(written[at]))) for at in local)
        for at, digit in zip(local, self._issue("phone", number, lambda n: f"555{99 + n:04}"), strict=True):
            characters[at] = "零一二三四五六七八九"[int(digit)] if written[at] in HAN_DIGITS else digit
        return "".join(characters)

    def _learn(self, kind: str, value: str) -> None:
        key = " ".join(fold(value).split())
        if kind == "account":
            self._learn_account(value)
        elif kind == "name" and (words := _WORD.findall(key)) and words != [key]:
            for word in words:
                self._learn(kind, word)
        elif len(key) > 1 and key not in self._fixed and not _EMAIL.search(key):
            self._fixed[key] = self._issue(kind, key, lambda n: _made_up(kind, value, n))
            if key in self._vocabulary:
                self._as_written.add(key)

    def _learn_account(self, value: str) -> None:
        """An id such as `jo_smith_1001` may spell a name. A short one would be taken for a quantity."""
        if len(value) < _SHORTEST_ID or "@" in value or fold(value) in self._fixed:
            return
        pieces = re.split(r"([\W_]+)", value)
        for at, piece in enumerate(pieces):
            if piece.isalpha() and fold(piece) not in self._vocabulary and len(piece) > 1:
                self._learn("name", piece)
                pieces[at] = self._fixed_for(piece) if fold(piece) in self._fixed else self._unknown(piece)
            elif piece.isalnum() and not piece.isalpha():
                pieces[at] = self._unknown(piece)
        self._fixed[fold(value)] = "".join(pieces)

    def _learn_slot(self, slot: Slot, value: Value, quotes: list[str]) -> None:
        if not isinstance(value, str) or slot.type in ("email", "phone"):
            return
        if slot.type in ("text", "place"):
            self._learn("name" if slot.type == "text" else "city", value)
            return
        if slot.type == "choice":
            # The options in their order, even where that gives the true one: leaving it out would tell it.
            given = self._choices.setdefault(slot.label, {})
            self._fixed[fold(value)] = given.setdefault(
                value, list(slot.options)[len(given) % len(slot.options)]
            )
        elif fold(value) not in self._fixed:
            self._fixed[fold(value)] = self._issue("slot", value, lambda n: self._valid(slot, value, n))
            if slot.type in ("money", "number"):
                self._figures[Decimal(value)] = Decimal(self._fixed[fold(value)])
        shown = show_value(slot, self._fixed[fold(value)], self._playbook)
        for spelling in (show_value(slot, value, self._playbook), *quotes):
            if slot.type != "id" or fold(value) not in fold(spelling):
                self._fixed.setdefault(" ".join(fold(spelling).split()), shown)

    def _valid(self, slot: Slot, value: str, n: int) -> str:
        """It keeps as little of the value's beginning as the slot's pattern or range allows."""
        if slot.type == "date":
            return _made_up("birth", value, n)
        whole = value.removesuffix(".00") if slot.type == "money" else value
        for kept in range(len(whole) // 2 + 1):
            candidate = whole[:kept] + _scrambled(whole[kept:], n)
            with suppress(BadValue):
                return str(parse_value(slot, candidate, self._playbook, date.min))
        return _scrambled(value, n)


def _pattern(value: str) -> str:
    """A word must not eat into a longer one, nor a number into a longer number or an amount."""
    before = "(?<![0-9.$])" if value[0].isdigit() else "(?<![a-zà-ɏ])" if _WORD.match(value[0] * 2) else ""
    after = (
        r"(?![0-9]|\.[0-9])" if value[-1].isdigit() else "(?![a-zà-ɏ])" if _WORD.match(value[-1] * 2) else ""
    )
    return before + r"\s+".join(map(re.escape, value.split())) + after


def _made_up(kind: str, value: str, n: int) -> str:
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
    """The same shape, with every letter and digit drawn from `n` and its place alone."""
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
