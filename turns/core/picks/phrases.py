"""Split a text into phrases about one option each, and mark each mention as wanted or excluded."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from turns.core.contracts.base import Span
from turns.core.picks.lexicon import Lexicon, OptionMention, Token, mentions_in, tokens_of, words_of
from turns.core.values.commerce_words import BOUGHT, PAID
from turns.core.values.everyday_words import EVERYDAY_WORDS
from turns.core.values.negation import CHANGE_TO, EXCEPT, NOT
from turns.core.values.text import fold, span_around

_BREAKS = frozenset((*",.;!?。、&\n和跟及与或", "and", "or", "but", "plus", "because", "since"))
_ENDS = frozenset(".!?。\n")
_LEAVING_OUT = re.compile(
    rf"\b(?:not|no longer|never ?mind|(?:do|does|did|is|wo)n'?t|{EXCEPT}"
    r"|instead of|rather than|without|keep(?:ing)?|remove|drop|skip|forget|leave(?: out)?|minus"
    r"|neither|nor)\b"
    r"|除了?|不要|不是|不用|不想|别|保留|留下|去掉"
)
_NOT_LEAVING_OUT = re.compile(
    rf"{NOT}(?: (?:want|going) to)? (?:keep(?:ing)?|forget|skip|leave out)\b|(?:别|不要)[忘漏]|不想?保?留"
)
_LACKING = re.compile(r"\b(?:no |non[- ])$")
_NEGATED_WORD = re.compile(
    r"(?:\b(?:not|no|non|without)|n'?t)(?: (?:be|want|need|have|has|with|an?|any|too))*[ -]"
    r"(?!(?:available|possible|picky|fussy|preference|worries|rush|fit|suit)\b)([a-z]+)\b"
)
_VERBS = re.compile(r"\b(?:keep|keeping|remove|drop|skip|leave)\b")
_DISMISSED_FAULT = re.compile(
    r"\b(?:never ?mind|forget(?: about)?) (?:the|that) (?:scratch|dent|crack|chip|stain|tear|damage)\w{0,2} "
    r"(?!.*\bkeep)"
)
_LEFT_OUT = re.compile(
    r"^ ?(?:(?:is|are|was|were) (?:staying|wrong)|stays?|can stay|i'?ll keep"
    r"|i'?m keeping|(?:i )?(?:do|does|is|are)(?:n'?t| not) (?:want|need|what|right))\b"
    r"|^的?(?:就|我|先)?(?:不要|不用|不退|不换|留着|留下|保留|除外|以外|之外)"
)
PRAISED = re.compile(r" (?:is|are|was|were|works?) (?:fine|ok|okay|great|good)\b")
_ONLY_TOLD = re.compile(rf"\b(?:{PAID}|{BOUGHT}) (?:\w+ ){{0,3}}(?:with|by|on|using)\b|\bwhy\b")
_INDIFFERENT = re.compile(r"(?:n'?t|not) (?:really )?(?:care|matter|important)\b|\bno preference\b")
_TOWARDS = re.compile(rf"\b(?:for|to|into|with)\b|{CHANGE_TO}|换到|换个|换一")
_POINTING = re.compile(r"\b(?:it|them|that|this|one|ones)\b(?= (?:for|to|into|with)\b)")
_THING = re.compile(r" ?(?:(?:also )?(?:the|my|an?) (?:[a-z-]+ ){0,2}[a-z-]+|\d{5,})(?: too)? ?")
_BEFORE_A_POSITION = ("number", "option", "item", "#", "(", "第")
_HAN_TRAIT = re.compile(r"(?<!颜)色")
PLAIN_WORDS = frozenset(words_of(" ".join(EVERYDAY_WORDS)))


@dataclass
class Phrase:
    text: str  # folded
    span: Span
    sentence: int
    joined_by: str  # the word or mark before it
    mentions: list[OptionMention] = field(default_factory=list)  # of what is wanted
    left_out: list[OptionMention] = field(default_factory=list)  # "not the blue one"
    towards: int | None = None  # how many of the mentions come before the "for" of "this one for that one"
    rest: str = ""  # its words that mention nothing
    has_unknown_word: bool = False  # beside a mention, and in no option: "the purple large one"
    has_unknown_name: bool = False  # the same, but not counting what follows the "for"
    negates_unknown_word: bool = False  # "not backlit", where no option is described so
    mention_span: Span | None = None  # from the first mention to the last

    @property
    def lead(self) -> str:
        """Its words before the first mention."""
        return self.text[: self.mention_span[0] - self.span[0]] if self.mention_span else ""

    @property
    def is_indifferent(self) -> bool:
        return bool(_INDIFFERENT.search(self.text))

    @property
    def is_unknown_thing(self) -> bool:
        """ "And the skateboard", where there is none."""
        if self.mentions or self.left_out or not _THING.fullmatch(self.text):
            return False
        return not PLAIN_WORDS.issuperset(words_of(self.text))


def phrases_in(
    text: str, lexicon: Lexicon, familiar: Collection[str] = (), asked: bool = False
) -> list[Phrase]:
    """`familiar` holds further words that say nothing against a mention beside them.

    Unless the options were `asked` about, an opening "no" is an answer: "no blue" may be "no, blue".
    """
    folded, tokens = fold(text), tokens_of(text)
    mentions = mentions_in(tokens, lexicon)
    inside = {at for mention in mentions for at in range(mention.start, mention.end)}
    known = {*PLAIN_WORDS, *lexicon.words, *familiar}
    # Where the request itself is to keep or to remove things, that verb leaves nothing out.
    without_verbs = _VERBS.sub(lambda verb: " " * len(verb[0]) if verb[0] in familiar else verb[0], folded)
    # "Never mind the scratch on the lamp" leaves out the scratch.
    without_verbs = _DISMISSED_FAULT.sub(lambda words: " " * len(words[0]), without_verbs)
    without_verbs = without_verbs if asked else re.sub("^no ", "   ", without_verbs)
    harmless = {*PLAIN_WORDS, *familiar}.difference(*lexicon.traits)
    phrases: list[Phrase] = []
    start, depth, sentence, joined_by = 0, 0, 0, ""
    for at, word in enumerate((*(token.word for token in tokens), ".")):
        depth = max(0, depth + (word == "(") - (word == ")"))
        if word not in _BREAKS or at in inside or (depth and word not in _ENDS):
            continue
        if start < at:
            span = (tokens[start].span[0], tokens[at - 1].span[1])
            phrase = Phrase(folded[slice(*span)], span, sentence, joined_by)
            own = [mention for mention in mentions if start <= mention.start < at]
            _classify_mentions(phrase, own, tokens, without_verbs, phrases[-1] if phrases else None)
            phrase.has_unknown_word = _has_unknown_word(phrase, own, tokens[start:at], start, known)
            named = replace(phrase, mentions=phrase.mentions[: phrase.towards])
            phrase.has_unknown_name = _has_unknown_word(named, own, tokens[start:at], start, known)
            negated = () if phrase.is_indifferent else _NEGATED_WORD.findall(phrase.rest)
            phrase.negates_unknown_word = not harmless.issuperset(words_of(" ".join(negated)))
            phrases.append(phrase)
        start, sentence, joined_by = at + 1, sentence + (word in _ENDS), word
    for praised, faulted in pairwise(phrases):
        # "This is fine but that is broken".
        both_named = all(any(each.names for each in phrase.mentions) for phrase in (praised, faulted))
        if both_named and faulted.joined_by == "but" and PRAISED.search(praised.text):
            praised.left_out, praised.mentions = [*praised.left_out, *praised.mentions], []
    return phrases


def _classify_mentions(
    phrase: Phrase,
    mentions: list[OptionMention],
    tokens: Sequence[Token],
    folded: str,
    earlier: Phrase | None,
) -> None:
    spans = [(tokens[each.start].span[0], tokens[each.end - 1].span[1]) for each in mentions]
    edges = [phrase.span[0], *(edge for span in spans for edge in span), phrase.span[1]]
    gaps = [folded[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    phrase.rest = " ".join(gaps)
    phrase.mention_span = (spans[0][0], spans[-1][1]) if spans else None
    # "Everything but this and that": the second is left out like the first.
    goes_on = earlier is not None and earlier.sentence == phrase.sentence and gaps[0].strip() in ("", "the")
    # "The lamp is fine" leaves it out after another was named, and is an answer when it stands alone.
    praised = earlier is not None and any(each.names for each in earlier.mentions)
    out = bool(_LEFT_OUT.match(gaps[-1]) or (praised and PRAISED.match(gaps[-1])))
    if earlier and goes_on:
        # "Not black, and large" wants a large one.
        is_alike = any(a.names or b.names or a.traits & b.traits for a in earlier.left_out for b in mentions)
        out |= bool(earlier.left_out) and phrase.joined_by == "or"
        out |= is_alike and phrase.joined_by in ("and", "和", "跟", "、")
        out |= phrase.joined_by == "but" and bool(re.search(r"\b(?:all|everything|anything)\b", earlier.rest))
    for count, (mention, gap) in enumerate(zip(mentions, gaps, strict=False)):
        if _ONLY_TOLD.search(gap) or _NOT_LEAVING_OUT.search(gap) or phrase.is_indifferent:
            return
        turn = _TOWARDS.search(gap) if count or not gap.isascii() else _POINTING.search(gap)
        if turn and phrase.towards is None:
            phrase.towards, out = len(phrase.mentions), out and not count
        out = out or bool(_LEAVING_OUT.search(gap)) or (count > 0 and gap == " over ")
        if out or (not mention.names and _LACKING.search(gap)):
            phrase.left_out.append(replace(mention, options=mention.options | mention.containing))
        else:
            phrase.mentions.append(mention)
    if mentions and phrase.towards is None and _TOWARDS.search(gaps[-1]):
        phrase.towards = len(phrase.mentions)


def _has_unknown_word(
    phrase: Phrase,
    mentions: list[OptionMention],
    tokens: Sequence[Token],
    offset: int,
    known: Collection[str],
) -> bool:
    inside = {at - offset for mention in mentions for at in range(mention.start, mention.end)}
    beside = {at - offset for mention in phrase.mentions for at in (mention.start - 1, mention.end)} - inside
    words = (tokens[at].word for at in beside if 0 <= at < len(tokens))
    strange = [word for word in words if word.isascii() and word.isalpha() and word not in known]
    if any(re.sub("(?<=...)(?:ed|ing|ly)$", "", word) not in known for word in strange):
        return True
    # "Ending in 1234" and "size 15", where no option has that number.
    for end in (mention.end - offset for mention in phrase.mentions):
        for at in set(range(end, min(end + 3, len(tokens)))) - inside:
            if tokens[at].word.isdigit() and tokens[at - 1].word not in _BEFORE_A_POSITION:
                return True
    return bool(phrase.mentions and phrase.towards is None and _HAN_TRAIT.search(phrase.rest))


def mention_span_of(phrases: Iterable[Phrase]) -> Span | None:
    return span_around(phrase.mention_span for phrase in phrases if phrase.mention_span)
