"""Which options a customer's words pick, where several can be picked: "both", "all but the lamp"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from turns.core.picks import cues
from turns.core.picks.chooser import Choice, Chooser
from turns.core.picks.lexicon import OptionMention, has_name, options_with_all, words_of
from turns.core.picks.phrases import PLAIN_WORDS, Phrase, mention_span_of
from turns.core.values.negation import may_mean_as_well
from turns.core.values.text import fold, span_around
from turns.core.values.utterances import YES
from turns.core.values.withdrawal_words import only_calls_off


@dataclass(frozen=True)
class MultipleChooser(Chooser):
    record_nouns: tuple[str, ...] = ()  # what the playbook calls the records that hold the options

    def choose(self, text: str, current: Sequence[int] = ()) -> Choice:
        phrases, folded = self._phrases(text), fold(text)
        choice = (
            self._all_but(text, phrases)
            or self._by_numbers(text, phrases)
            or self._by_names(text, phrases, current)
        )
        if choice.span is None:
            return choice
        # "Besides the desk, the lamp" may ask for both.
        if phrases and phrases[0].left_out and may_mean_as_well(phrases[0].text):
            named = {*choice.picked, *choice.unsettled, *self._left_out(phrases[0])}
            return replace(choice, picked=(), unsettled=tuple(sorted(named)))
        # "Yes, all three" repeats the list, and adds nothing to it.
        agrees = current and not self.asked and YES.match(folded.lstrip())
        is_more = not {*choice.picked, *choice.unsettled} <= {*current}
        edits = cues.ADDING.search(folded) or cues.REPLACING.search(folded) or " but " in folded
        if agrees and is_more and not edits:
            return Choice()
        if len(choice.picked) > 1 and cues.SELF_CORRECTION.match(folded):
            return replace(choice, picked=(), unsettled=tuple(sorted({*choice.picked, *choice.unsettled})))
        # "Not this, that" swaps one entry of the list, and leaves the others.
        dropped = {option for phrase in phrases if phrase.left_out for option in self._left_out(phrase)}
        swapping = dropped & set(current) and not re.search(r"\b(?:just|only)\b|只", folded)
        # Nothing leaves the list without a word that says so, or a bare answer that names it anew.
        is_request = cues.REQUEST.search(folded) and not cues.REPLACING.search(folded)
        adding = (swapping or is_request or cues.ADDING.search(folded)) and not self.asked
        if adding and current and choice.unknown:
            return Choice()  # part of it may be in another record, and the list so far must stay
        # Naming one that is on the list already says something about it, and drops none of the others.
        among = set(choice.picked or choice.unsettled) < set(current) and not self.asked
        is_named = among and not any(phrase.left_out for phrase in phrases)
        if is_named and choice.is_settled and only_calls_off(folded):
            return replace(choice, picked=tuple(option for option in current if option not in choice.picked))
        if is_named and not cues.NARROWING.search(folded):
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
        excepted = self.choose(folded[turn.end() :]) if self.asked else Choice()
        # "All but 2" may as well be a count.
        if not excepted.is_settled or folded[turn.end() :].strip(" .!").isdigit():
            return Choice((), listed, span)
        return Choice(tuple(option for option in listed if option not in excepted.picked), (), span)

    def _by_names(self, text: str, phrases: list[Phrase], current: Sequence[int]) -> Choice:
        choices = [self._of_group(*group) for group in self._groups(phrases)]
        # "Everything in the order with the lamp" names the lamp only to say which order.
        whole = [self._unnamed_phrase(p) for p in phrases if cues.ALL_WITHIN.search(p.lead)]
        choices = [choice for choice in whole or choices if choice.span]
        unwanted = [p for p in phrases if p.left_out and (self.asked or has_name(p.left_out))]
        left_out = {option for phrase in unwanted for option in self._left_out(phrase)}
        if not choices and unwanted:
            remaining = tuple(option for option in current if option not in left_out)
            everything = () if remaining or current else self._best(set(self._on_offer) - left_out)
            if self.asked and len(everything) == 1:
                return Choice(everything, (), mention_span_of(phrases))
            return Choice(remaining, everything, mention_span_of(phrases))
        if not choices:
            return self._unnamed(text, phrases)
        spans = [*(choice.span for choice in choices), mention_span_of(phrases) if unwanted else None]
        return Choice(
            tuple(option for choice in choices for option in choice.picked if option not in left_out),
            tuple(dict.fromkeys(option for choice in choices for option in choice.unsettled)),
            span_around(span for span in spans if span),
            any(choice.unknown for choice in choices) or _lists_an_unknown(phrases),
        )

    def _left_out(self, phrase: Phrase) -> tuple[int, ...]:
        found = tuple(sorted(options_with_all(phrase.left_out)))
        return found[-1:] if cues.ONE_OF_ITS_KIND.search(phrase.lead) and self._are_alike(found) else found

    def _groups(self, phrases: list[Phrase]) -> list[tuple[list[OptionMention], Phrase]]:
        """The mentions of each thing. "The lamp, the white one" is one thing, and "for a blue one" none."""
        groups: list[tuple[list[OptionMention], Phrase]] = []
        turned = None
        for phrase in phrases:
            mentions = phrase.mentions[: phrase.towards]
            is_wish = turned == phrase.sentence or (groups and cues.WISH.search(phrase.lead))
            if mentions and not has_name(mentions) and is_wish:
                continue
            turned = phrase.sentence if phrase.towards is not None else None
            if (
                mentions
                and not has_name(mentions)
                and groups
                and options_with_all([*groups[-1][0], *mentions])
            ):
                earlier = groups[-1][0]
                if earlier and not any(a.traits & b.traits for a in earlier for b in mentions):
                    earlier += mentions
                    continue
            groups.append(([], phrase))
            for mention in mentions:
                if (
                    mention.names
                    and has_name(groups[-1][0])
                    and not options_with_all([*groups[-1][0], mention])
                ):
                    groups.append(([], phrase))
                groups[-1][0].append(mention)
        return groups

    def _of_group(self, mentions: list[OptionMention], phrase: Phrase) -> Choice:
        if not mentions:
            return Choice() if phrase.mentions else self._unnamed_phrase(phrase)
        if not self.asked and not has_name(mentions):
            return Choice()
        span = phrase.mention_span
        # In "the kettle in black", where the only kettle is white, the colour is a wish.
        is_wish = mentions[0].names and len(mentions[0].options) == 1 and not has_name(mentions[1:])
        if not (fitting := options_with_all(mentions[:1] if is_wish else mentions)):
            return Choice((), self._nearest(mentions), span, unknown=True)
        # In "the lamp for a cheaper one", the price is the replacement's.
        own = phrase.lead + cues.FOR_ANOTHER.split(phrase.rest[len(phrase.lead) :])[0]
        found = self._narrowed(own, self._best(fitting))
        if phrase.has_unknown_name or phrase.joined_by in ("or", "或"):
            return Choice((), found if phrase.has_unknown_name else self._on_offer, span)
        if mentions[0] is phrase.mentions[0] and (count := cues.count_in(phrase.lead)):
            return Choice(found, (), span) if count == len(found) else Choice((), found, span)
        both = cues.BOTH.search(phrase.rest)
        if cues.JUST_ONE.search(phrase.rest) and self._are_alike(found):
            return Choice(found[:1], (), span)
        plural = any(mention.plural for mention in mentions) and not cues.JUST_ONE.search(phrase.rest)
        everything = (
            len(found) == 2 if both else plural or cues.everything(self.record_nouns).search(phrase.rest)
        )
        return Choice(found, (), span) if everything or len(found) == 1 else Choice((), found, span)

    def _unnamed_phrase(self, phrase: Phrase) -> Choice:
        start, listed = phrase.span[0], self.menu.listed if self.asked else self._on_offer
        if self.asked and cues.NOT_THAT_ONE.search(phrase.text):
            return Choice((), listed, phrase.span)
        if few := self.asked and cues.FIRST_FEW.search(phrase.text):
            return Choice(listed[: 2 if few[0].endswith(("two", "两")) else 3], (), phrase.span)
        if (found := self._narrowed(phrase.text, listed)) != listed and self.asked:
            return self._settle(found, phrase.span)
        match = cues.BOTH.search(phrase.text) or cues.everything(self.record_nouns).search(phrase.text)
        if not match or cues.NOT_BEFORE_ALL.search(phrase.text[: match.start()]):
            return Choice()
        span = (start + match.start(), start + match.end())
        kind = cues.ALL_OF_A_KIND.match(phrase.text, match.start())
        if kind and not set(words_of(kind[1])) <= {*PLAIN_WORDS, *self.familiar}:
            return Choice((), listed, span) if self.asked else Choice()
        is_miscounted = cues.count_after_all(phrase.text) not in (None, len(listed))
        fits = len(listed) == 2 if match.re is cues.BOTH else not is_miscounted
        if fits:
            return Choice(listed, (), span)
        return Choice((), listed, span) if self.asked else Choice()

    def _are_alike(self, found: tuple[int, ...]) -> bool:
        return len({self.menu.options[option].label for option in found}) == 1


def _lists_an_unknown(phrases: list[Phrase]) -> bool:
    sentences = {phrase.sentence for phrase in phrases if phrase.mentions and phrase.towards is None}
    return any(phrase.is_unknown_thing and phrase.sentence in sentences for phrase in phrases)
