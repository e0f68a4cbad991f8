"""Which one option a customer's words pick: "the blue one", "the second", "a bigger one"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from turns.core.picks import comparisons, cues
from turns.core.picks.chooser import Choice, Chooser
from turns.core.picks.fallbacks import preferences_in
from turns.core.picks.lexicon import OptionMention, Words, options_with_all, options_with_any
from turns.core.picks.phrases import Phrase, mention_span_of
from turns.core.values.text import fold, only_spans, sentences, span_around


@dataclass(frozen=True)
class SingleChooser(Chooser):
    replaces: bool = False  # the words say what the menu's entry is to become

    def choose(self, text: str, earlier: Sequence[OptionMention] = ()) -> Choice:
        """`earlier` is what a first preference asked for, and holds unless this one says otherwise."""
        if not (said := preferences_in(text)):
            # "None is quite right. I'll take number 7" picks by its last sentence.
            numbered = (
                [s for s in sentences(text) if cues.NUMBERED.search(fold(text), *s)] if self.asked else []
            )
            return self._preferred(only_spans(text, *numbered) if numbered else text, earlier)
        first = said.first if self._preferred(said.first, earlier).span else said.condition
        choice = self._preferred(first, earlier)
        if not choice.unknown and set(self._on_offer) & {*choice.picked, *choice.unsettled}:
            return choice
        second = self.choose(said.fallback, _wanted(self._phrases(first)))
        return second if second.span else choice

    def _preferred(self, text: str, earlier: Sequence[OptionMention]) -> Choice:
        phrases = self._phrases(text)
        if by_number := self._by_numbers(text, phrases):
            return by_number if len(by_number.picked) < 2 else Choice((), by_number.picked, by_number.span)
        wanted, span = _wanted(phrases), mention_span_of(phrases)
        left_out = [mention for phrase in phrases for mention in phrase.left_out]
        if any(phrase.joined_by in ("or", "或") and phrase.mentions for phrase in phrases):
            alike = ([each for each in wanted if each.traits == mention.traits] for mention in wanted)
            either = set.intersection(*map(options_with_any, alike)) - options_with_any(left_out)
            return Choice((), self._best(either or options_with_any(wanted)), span)
        if not span and not self._compares(text):
            return self._unnamed(text, phrases)
        fitting = (options_with_all(wanted) if wanted else set(self._on_offer)) - options_with_any(left_out)
        if not fitting:
            return Choice((), self._nearest(wanted), span, unknown=True)
        stated = {trait for mention in (*wanted, *left_out) for trait in mention.traits}
        for mention in (each for each in earlier if each.traits and not each.traits & stated):
            fitting = (fitting & mention.options & set(self._on_offer)) or fitting
        stated.update(*(mention.traits for mention in earlier))
        span = span or span_around(phrase.span for phrase in phrases)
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
        folded, everything = fold(text), self._on_offer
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


def _wanted(phrases: list[Phrase]) -> list[OptionMention]:
    """ "From this one to that one" asks for that one."""
    towards = [m for p in phrases if p.towards is not None for m in p.mentions[p.towards :]]
    wanted = [mention for phrase in phrases for mention in phrase.mentions]
    return towards if towards and not options_with_all(wanted) else wanted
