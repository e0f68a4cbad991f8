"""What picking one option and picking several share: positions, prices, and which options come first.

Words that fit several options, or that say something which no option has, settle nothing. They only narrow
what is asked about next.
"""

from collections.abc import Collection
from dataclasses import dataclass

from turns.core.contracts.base import Span
from turns.core.contracts.menus import Menu
from turns.core.picks import comparisons, cues
from turns.core.picks.lexicon import OptionMention, lexicon_of, options_with_any, price_of, words_of
from turns.core.picks.phrases import Phrase, phrases_in
from turns.core.values.text import fold, span_around


@dataclass(frozen=True)
class Choice:
    picked: tuple[int, ...] = ()
    unsettled: tuple[int, ...] = ()  # what the words leave to be asked about
    span: Span | None = None  # None when the words are not about this menu
    unknown: bool = False  # they ask for something that is not on it

    @property
    def is_settled(self) -> bool:
        return bool(self.picked) and not self.unsettled and not self.unknown


@dataclass(frozen=True)
class Chooser:
    menu: Menu
    asked: bool  # its list is what the customer is answering, so positions and bare traits count
    familiar: Collection[str] = ()

    def _unnamed(self, text: str, phrases: list[Phrase]) -> Choice:
        listed, whole = self.menu.listed, span_around(phrase.span for phrase in phrases)
        if not self.asked or not whole:
            return Choice()
        if len(listed) == 1 and cues.ONLY_ONE.fullmatch(fold(text)):
            return Choice(listed, (), whole)
        # "Tell me the price first" gives no position.
        is_plain = {*words_of(text)} <= {*cues.BETWEEN_NUMBERS, *self.familiar}
        found = self._narrowed(fold(text) if is_plain else cues.BARE_ORDINAL.sub(" ", fold(text)), listed)
        if found == listed and not (len(listed) == 1 and cues.ORDINAL.search(fold(text))):
            return Choice()
        return Choice() if cues.AGAINST.search(fold(text)) else self._settle(found, whole)

    def _by_numbers(self, text: str, phrases: list[Phrase]) -> Choice | None:
        """ "1 and 3". A number that is also some option's size can mean either."""
        folded, listed = fold(text), self.menu.listed
        numbers, spelt_out = list(cues.NUMBER.finditer(folded)), cues.with_ranges_spelt_out(folded)
        others = set(words_of(cues.NUMBER.sub(" ", spelt_out)))
        hedged = others & {"not", "except", "size", "without", "don't", "or", "keep"}
        if not self.asked or not numbers or hedged or not others <= cues.BETWEEN_NUMBERS | {*self.familiar}:
            return None
        span = (numbers[0].start(), numbers[-1].end())
        given = [int(number) for number in cues.NUMBER.findall(spelt_out)]
        placed = tuple(listed[number - 1] for number in given if 0 < number <= len(listed))
        mentions = [mention for phrase in phrases for mention in phrase.mentions]
        if mentions and (not placed or any(mention.end - mention.start > 1 for mention in mentions)):
            return None
        if (
            mentions
            and not cues.ORDINAL.search(folded)
            and (alternatives := options_with_any(mentions) & set(listed))
        ):
            return self._settle(tuple(sorted({*placed, *alternatives})), span)
        return Choice(tuple(dict.fromkeys(placed)), (), span, unknown=len(placed) < len(given))

    def _narrowed(self, words: str, found: tuple[int, ...]) -> tuple[int, ...]:
        """By "the second" and by "the cheapest"."""
        if cues.NOT_THAT_ONE.search(words):
            return found
        places = list(cues.ORDINAL.finditer(words)) if self.asked else []
        if places and all(0 <= cues.position_of(match, len(found)) < len(found) for match in places):
            return tuple(dict.fromkeys(found[cues.position_of(match, len(found))] for match in places))
        prices = {option: price_of(self.menu.options[option].label) for option in found}
        known = [price for price in prices.values() if price is not None]
        cue = cues.price_cue(words)
        # "A cheaper one" is any of several.
        if cue and len(known) == len(found) and (len(found) == 2 or cue.is_superlative):
            return tuple(
                option for option in found if prices[option] == (max if cue.sign > 0 else min)(known)
            )
        return found

    def _best(self, fitting: Collection[int]) -> tuple[int, ...]:
        """Those on the list, or else those on offer, or else those that will be refused."""
        tiers = (self.menu.listed if self.asked else (), self._on_offer, sorted(fitting))
        return next((found for tier in tiers if (found := tuple(o for o in tier if o in fitting))), ())

    def _nearest(self, mentions: list[OptionMention]) -> tuple[int, ...]:
        fit = {o: sum((1 + m.names) * (o in m.options) for m in mentions) for o in self._on_offer}
        return tuple(option for option, count in fit.items() if count == max(fit.values()))

    def _settle(self, found: tuple[int, ...], span: Span | None) -> Choice:
        if found and not any(self.menu.options[option].on_offer for option in found) and len(found) > 1:
            # The refusal of one replacement says why it cannot be had.
            other = [o for o in found if self.menu.entry and self.menu.options[o].id != self.menu.entry.id]
            return Choice(tuple(other[:1]), (), span, unknown=not other)
        return Choice(found, (), span) if len(found) == 1 else Choice((), found, span)

    def _phrases(self, text: str) -> list[Phrase]:
        known = (*self.familiar, *comparisons.WORDS) if self.menu.entry else self.familiar
        return phrases_in(text, lexicon_of(self.menu.options), known, self.asked)

    @property
    def _on_offer(self) -> tuple[int, ...]:
        return tuple(index for index, option in enumerate(self.menu.options) if option.on_offer)
