"""Which options of a menu a customer's words pick: "the blue one", "the second", "both", an id, a name.

Words that fit several options, or that say something which no option has, settle nothing. They only narrow
what is asked about next.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from turns.core.contracts.base import Span
from turns.core.contracts.menus import Menu
from turns.core.picks import comparisons, cues
from turns.core.picks.fallbacks import kept, preferences_in
from turns.core.picks.lexicon import OptionMention, Words, lexicon_of, price_of, words_of
from turns.core.picks.phrases import PLAIN_WORDS, Phrase, phrases_in
from turns.core.values.text import fold, sentences
from turns.core.values.utterances import YES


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
    replaces: bool = False  # the words say what the menu's entry is to become

    def one(self, text: str, earlier: Sequence[OptionMention] = ()) -> Choice:
        """`earlier` is what a first preference asked for, and holds unless this one says otherwise."""
        if not (said := preferences_in(text)):
            # "None is quite right. I'll take number 7" picks by its last sentence.
            numbered = (
                [s for s in sentences(text) if cues.NUMBERED.search(fold(text), *s)] if self.asked else []
            )
            return self._one(kept(text, *numbered) if numbered else text, earlier)
        first = said.first if self._one(said.first, earlier).span else said.condition
        choice = self._one(first, earlier)
        if not choice.unknown and set(self._everything) & {*choice.picked, *choice.unsettled}:
            return choice
        second = self.one(said.fallback, _wanted(self._phrases(first)))
        return second if second.span else choice

    def _one(self, text: str, earlier: Sequence[OptionMention]) -> Choice:
        phrases = self._phrases(text)
        if by_number := self._by_numbers(text, phrases):
            return by_number if len(by_number.picked) < 2 else Choice((), by_number.picked, by_number.span)
        wanted, span = _wanted(phrases), _mention_span(phrases)
        left_out = [mention for phrase in phrases for mention in phrase.left_out]
        if any(phrase.joined_by in ("or", "或") and phrase.mentions for phrase in phrases):
            alike = ([each for each in wanted if each.traits == mention.traits] for mention in wanted)
            either = set.intersection(*map(_any, alike)) - _any(left_out)
            return Choice((), self._best(either or _any(wanted)), span)
        if not span and not self._compares(text):
            return self._unnamed(text, phrases)
        fitting = (_all(wanted) if wanted else set(self._everything)) - _any(left_out)
        if not fitting:
            return Choice((), self._nearest(wanted), span, unknown=True)
        stated = {trait for mention in (*wanted, *left_out) for trait in mention.traits}
        for mention in (each for each in earlier if each.traits and not each.traits & stated):
            fitting = (fitting & mention.options & set(self._everything)) or fitting
        stated.update(*(mention.traits for mention in earlier))
        span = span or _around(phrase.span for phrase in phrases)
        if self.menu.entry and any(phrase.negates_unknown_word for phrase in phrases):
            return Choice((), self._best(fitting), span)
        found = self._like_the_entry(phrases, fitting, stated)
        if not found:
            return Choice((), self._best(fitting), span, unknown=True)
        is_meant = wanted or self.asked or self.replaces
        if any(phrase.has_unknown_word for phrase in phrases) or not is_meant:
            return Choice((), found, span)
        return self._settle(found, span)

    def _compares(self, text: str) -> bool:
        """Whether words that name no option describe one by the entry that it replaces, or by its price."""
        if not self.menu.entry or not (self.asked or self.replaces):
            return False
        folded, everything = fold(text), self._everything
        by_price = cues.price_cue(folded) and not cues.NOT_THAT_ONE.search(folded)
        is_relative = comparisons.compared(self.menu, everything, folded)[1] or by_price
        return bool(is_relative and not cues.AGAINST.search(cues.KEEPING.sub("", folded)))

    def _like_the_entry(
        self, phrases: list[Phrase], fitting: set[int], stated: set[Words]
    ) -> tuple[int, ...]:
        """What the words leave open stays as it is in the entry, if some option allows that."""
        menu, text = self.menu, " ".join(f"{p.joined_by} {p.rest}" for p in phrases if not p.is_indifferent)
        stated = stated | comparisons.compared(menu, fitting, text)[1]
        if unchanged := comparisons.traits_to_keep(menu, text) - stated:
            fitting = comparisons.keeping(menu, fitting, unchanged)
        others = comparisons.other_traits(menu, stated)
        if stated and cues.NOTHING_ELSE_CHANGES.search(" ".join(text.split())):
            fitting = comparisons.keeping(
                menu, fitting, others - comparisons.traits_named(menu, text) | unchanged
            )
        elif stated and not unchanged and cues.OTHERWISE_SAME.search(text):
            same = comparisons.keeping(menu, fitting, others)
            fitting = same if comparisons.compared(menu, same, text)[0] else fitting
        fitting = comparisons.compared(menu, fitting, text)[0]
        # "The cheaper one", or "the cheapest" of a short list, compares the listed options with each other.
        if not (self.asked and (re.search(r"\bthe (?:cheaper|more|less)\b", text) or menu.is_narrowed)):
            fitting = comparisons.priced_against_entry(menu, fitting, text, changes_a_trait=bool(stated))
        found = self._narrowed(text, self._best(fitting)) if fitting else ()
        closest = comparisons.keeping(menu, found, others)
        is_clear = menu.entry and len(closest) == 1 and not any(each.has_unknown_word for each in phrases)
        return tuple(closest) if is_clear else found

    def several(self, text: str, current: Sequence[int] = ()) -> Choice:
        phrases = self._phrases(text)
        choice = (
            self._all_but(text, phrases)
            or self._by_numbers(text, phrases)
            or self._by_names(text, phrases, current)
        )
        if choice.span is None:
            return choice
        # "Yes, all three" repeats the list, and adds nothing to it.
        agrees = current and not self.asked and YES.match(fold(text).lstrip())
        is_more = not {*choice.picked, *choice.unsettled} <= {*current}
        if (
            agrees
            and is_more
            and not (
                cues.ADDING.search(fold(text)) or cues.REPLACING.search(fold(text)) or " but " in fold(text)
            )
        ):
            return Choice()
        if len(choice.picked) > 1 and cues.SELF_CORRECTION.match(fold(text)):
            return replace(choice, picked=(), unsettled=tuple(sorted({*choice.picked, *choice.unsettled})))
        # "Not this, that" swaps one entry of the list, and leaves the others.
        dropped = {option for phrase in phrases if phrase.left_out for option in self._left_out(phrase)}
        swapping = dropped & set(current) and not re.search(r"\b(?:just|only)\b|只", fold(text))
        # Nothing leaves the list without a word that says so, or a bare answer that names it anew.
        is_request = cues.REQUEST.search(fold(text)) and not cues.REPLACING.search(fold(text))
        adding = (swapping or is_request or cues.ADDING.search(fold(text))) and not self.asked
        if adding and current and choice.unknown:
            return Choice()  # part of it may be in another record, and the list so far must stay
        # Naming one that is on the list already says something about it, and drops none of the others.
        among = set(choice.picked or choice.unsettled) < set(current) and not self.asked
        if among and not cues.NARROWING.search(fold(text)) and not any(phrase.left_out for phrase in phrases):
            return Choice()
        staying = (option for option in current if adding and option not in dropped)
        before = self.menu.kept if self.asked else staying
        return replace(choice, picked=tuple(dict.fromkeys((*before, *choice.picked))))

    def _all_but(self, text: str, phrases: list[Phrase]) -> Choice | None:
        """ "All but the second". An exception that cannot be made out is asked about."""
        folded = fold(text)
        turn = cues.ALL_BUT.search(folded)
        if not turn or any(phrase.mentions or phrase.left_out for phrase in phrases):
            return None
        listed, span = self.menu.listed, (turn.start(), len(folded))
        excepted = self.several(folded[turn.end() :]) if self.asked else Choice()
        # "All but 2" may as well be a count.
        if not excepted.is_settled or folded[turn.end() :].strip(" .!").isdigit():
            return Choice((), listed, span)
        return Choice(tuple(option for option in listed if option not in excepted.picked), (), span)

    def _by_names(self, text: str, phrases: list[Phrase], current: Sequence[int]) -> Choice:
        choices = [self._of_group(*group) for group in self._groups(phrases)]
        # "Everything in the order with the lamp" names the lamp only to say which order.
        whole = [self._unnamed_among_several(p) for p in phrases if cues.ALL_WITHIN.search(p.lead)]
        choices = [choice for choice in whole or choices if choice.span]
        unwanted = [p for p in phrases if p.left_out and (self.asked or _named(p.left_out))]
        left_out = {option for phrase in unwanted for option in self._left_out(phrase)}
        if not choices and unwanted:
            remaining = tuple(option for option in current if option not in left_out)
            everything = () if remaining or current else self._best(set(self._everything) - left_out)
            if self.asked and len(everything) == 1:
                return Choice(everything, (), _mention_span(phrases))
            return Choice(remaining, everything, _mention_span(phrases))
        if not choices:
            return self._unnamed(text, phrases)
        spans = [*(choice.span for choice in choices), _mention_span(phrases) if unwanted else None]
        return Choice(
            tuple(option for choice in choices for option in choice.picked if option not in left_out),
            tuple(dict.fromkeys(option for choice in choices for option in choice.unsettled)),
            _around(span for span in spans if span),
            any(choice.unknown for choice in choices) or _lists_an_unknown(phrases),
        )

    def _left_out(self, phrase: Phrase) -> tuple[int, ...]:
        found = tuple(sorted(_all(phrase.left_out)))
        return found[-1:] if cues.ONE_OF_ITS_KIND.search(phrase.lead) and self._are_alike(found) else found

    def _groups(self, phrases: list[Phrase]) -> list[tuple[list[OptionMention], Phrase]]:
        """The mentions of each thing. "The lamp, the white one" is one thing, and "for a blue one" none."""
        groups: list[tuple[list[OptionMention], Phrase]] = []
        turned = None
        for phrase in phrases:
            mentions = phrase.mentions[: phrase.towards]
            is_wish = turned == phrase.sentence or (groups and cues.WISH.search(phrase.lead))
            if mentions and not _named(mentions) and is_wish:
                continue
            turned = phrase.sentence if phrase.towards is not None else None
            if mentions and not _named(mentions) and groups and _all([*groups[-1][0], *mentions]):
                earlier = groups[-1][0]
                if earlier and not any(a.traits & b.traits for a in earlier for b in mentions):
                    earlier += mentions
                    continue
            groups.append(([], phrase))
            for mention in mentions:
                if mention.names and _named(groups[-1][0]) and not _all([*groups[-1][0], mention]):
                    groups.append(([], phrase))
                groups[-1][0].append(mention)
        return groups

    def _of_group(self, mentions: list[OptionMention], phrase: Phrase) -> Choice:
        if not mentions:
            return Choice() if phrase.mentions else self._unnamed_among_several(phrase)
        if not self.asked and not _named(mentions):
            return Choice()
        span = phrase.mention_span
        # In "the kettle in black", where the only kettle is white, the colour is a wish.
        is_wish = mentions[0].names and len(mentions[0].options) == 1 and not _named(mentions[1:])
        if not (fitting := _all(mentions[:1] if is_wish else mentions)):
            return Choice((), self._nearest(mentions), span, unknown=True)
        # In "the lamp for a cheaper one", the price is the replacement's.
        own = phrase.lead + cues.FOR_ANOTHER.split(phrase.rest[len(phrase.lead) :])[0]
        found = self._narrowed(own, self._best(fitting))
        if phrase.has_unknown_name or phrase.joined_by in ("or", "或"):
            return Choice((), found if phrase.has_unknown_name else self._everything, span)
        if mentions[0] is phrase.mentions[0] and (count := cues.count_in(phrase.lead)):
            return Choice(found, (), span) if count == len(found) else Choice((), found, span)
        both = cues.BOTH.search(phrase.rest)
        if cues.JUST_ONE.search(phrase.rest) and self._are_alike(found):
            return Choice(found[:1], (), span)
        plural = any(mention.plural for mention in mentions) and not cues.JUST_ONE.search(phrase.rest)
        everything = len(found) == 2 if both else plural or cues.ALL.search(phrase.rest)
        return Choice(found, (), span) if everything or len(found) == 1 else Choice((), found, span)

    def _unnamed_among_several(self, phrase: Phrase) -> Choice:
        start, listed = phrase.span[0], self.menu.listed if self.asked else self._everything
        if self.asked and cues.NOT_THAT_ONE.search(phrase.text):
            return Choice((), listed, phrase.span)
        if few := self.asked and cues.FIRST_FEW.search(phrase.text):
            return Choice(listed[: 2 if few[0].endswith(("two", "两")) else 3], (), phrase.span)
        if (found := self._narrowed(phrase.text, listed)) != listed and self.asked:
            return self._settle(found, phrase.span)
        match = cues.BOTH.search(phrase.text) or cues.ALL.search(phrase.text)
        if not match or re.search(r"\b(?:not|n't)\b|不", phrase.text[: match.start()]):
            return Choice()
        span = (start + match.start(), start + match.end())
        kind = cues.ALL_OF_A_KIND.match(phrase.text, match.start())
        if kind and not set(words_of(kind[1])) <= {*PLAIN_WORDS, *self.familiar}:
            return Choice((), listed, span) if self.asked else Choice()
        is_miscounted = cues.count_after_all(phrase.text) not in (None, len(listed))
        if (match.re is cues.ALL and not is_miscounted) or (match.re is cues.BOTH and len(listed) == 2):
            return Choice(listed, (), span)
        return Choice((), listed, span) if self.asked else Choice()

    def _unnamed(self, text: str, phrases: list[Phrase]) -> Choice:
        listed, whole = self.menu.listed, _around(phrase.span for phrase in phrases)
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
        if mentions and not cues.ORDINAL.search(folded) and (alternatives := _any(mentions) & set(listed)):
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
        tiers = (self.menu.listed if self.asked else (), self._everything, sorted(fitting))
        return next((found for tier in tiers if (found := tuple(o for o in tier if o in fitting))), ())

    def _nearest(self, mentions: list[OptionMention]) -> tuple[int, ...]:
        fit = {o: sum((1 + m.names) * (o in m.options) for m in mentions) for o in self._everything}
        return tuple(option for option, count in fit.items() if count == max(fit.values()))

    def _settle(self, found: tuple[int, ...], span: Span | None) -> Choice:
        if found and not any(self.menu.options[option].on_offer for option in found) and len(found) > 1:
            # The refusal of one replacement says why it cannot be had.
            other = [o for o in found if self.menu.entry and self.menu.options[o].id != self.menu.entry.id]
            return Choice(tuple(other[:1]), (), span, unknown=not other)
        return Choice(found, (), span) if len(found) == 1 else Choice((), found, span)

    def _are_alike(self, found: tuple[int, ...]) -> bool:
        return len({self.menu.options[option].label for option in found}) == 1

    def _phrases(self, text: str) -> list[Phrase]:
        known = (*self.familiar, *comparisons.WORDS) if self.menu.entry else self.familiar
        return phrases_in(text, lexicon_of(self.menu.options), known, self.asked)

    @property
    def _everything(self) -> tuple[int, ...]:
        return tuple(index for index, option in enumerate(self.menu.options) if option.on_offer)


def _wanted(phrases: list[Phrase]) -> list[OptionMention]:
    """ "From this one to that one" asks for that one."""
    towards = [m for p in phrases if p.towards is not None for m in p.mentions[p.towards :]]
    wanted = [mention for phrase in phrases for mention in phrase.mentions]
    return towards if towards and not _all(wanted) else wanted


def _lists_an_unknown(phrases: list[Phrase]) -> bool:
    sentences = {phrase.sentence for phrase in phrases if phrase.mentions and phrase.towards is None}
    return any(phrase.is_unknown_thing and phrase.sentence in sentences for phrase in phrases)


def _named(mentions: Iterable[OptionMention]) -> bool:
    return any(mention.names for mention in mentions)


def _all(mentions: Sequence[OptionMention]) -> set[int]:
    return set(mentions[0].options).intersection(*(mention.options for mention in mentions))


def _any(mentions: Iterable[OptionMention]) -> set[int]:
    return {option for mention in mentions for option in mention.options}


def _mention_span(phrases: Iterable[Phrase]) -> Span | None:
    return _around(phrase.mention_span for phrase in phrases if phrase.mention_span)


def _around(spans: Iterable[Span]) -> Span | None:
    edges = [edge for span in spans for edge in span]
    return (min(edges), max(edges)) if edges else None
