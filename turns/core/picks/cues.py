"""Patterns that pick without naming an option: positions, counts, prices, additions and exclusions."""

import re
from functools import lru_cache
from typing import NamedTuple

from turns.core.picks.phrases import PLAIN_WORDS
from turns.core.values.commerce_words import RECORDS
from turns.core.values.negation import EXCEPT
from turns.core.values.numerals import ORDINAL_VALUES, WORD_VALUES, ordinals_up_to, small_value

ORDINAL = re.compile(
    rf"(?<!\ba )(?<!\bone )(?:(?<=the )|(?!first, (?! ?(?:and|second|third|please))))"
    rf"\b(?P<word>{ordinals_up_to(10)})\b"
    r"(?! (?:of all|thoughts?|name|two|three|time|try|attempt|day|week|month|year|hand|class|place)\b)"
    r"|(?P<last>\blast\b(?! (?:week|month|year|time|name|four|two))|\blatter\b|最后|后者)"
    r"|(?P<former>\bformer\b|前者)|(?:\b(?:number|option|item|no\.?) ?|#|第)(?P<digits>\d{1,2})(?!\d)"
    rf"|(?<!\d)(?P<nth>\d{{1,2}})(?:st|nd|rd|th|号)|第(?P<han>[一二三四五六七八九十])",
    re.ASCII,
)
BARE_ORDINAL = re.compile(r"(?<!the )\b(?:first|second|last)\b(?! (?:one|option|choice)\b)")
NUMBERED = re.compile(r"\b(?:take|with|choose|pick|like|want) (?:number |option |#)\d{1,2}\b")
FIRST_FEW = re.compile(r"\bfirst (two|three)\b|前([两三])")
NUMBER = re.compile(r"(?<![\w$.#])\d{1,2}(?![\w%]|\.\d)", re.ASCII)
BETWEEN_NUMBERS = frozenset((*PLAIN_WORDS, "and", "or", "plus", *",.!;、。&#和跟要选个吧的就我"))
BOTH = re.compile(r"\bboth\b|\b(?:the )?two\b|(?<![\w.])2 ?x?(?= )|两[个件样台只]|俩")
ANY = re.compile(r"\b(?:either|any) (?:one\b(?! of)|of (?:them|these|those)|is fine|will do)|哪个都行|都可以")
JUST_ONE = re.compile(r"\bone of\b|\b(?:just|only) one\b|^(?:one|1) |其中一|一[个件台只]")
CHEAPEST = re.compile(
    r"(?<!two )(?<!three )\bcheape(?:st|r)\b|\b(?:least|less) expensive\b|\blowest.price|最?便宜"
)
MOST_EXPENSIVE = re.compile(
    r"\b(?:most|more) expensive\b|\bpricie(?:st|r)\b|\bdeare(?:st|r)\b|\bhighest.price|最?贵"
)
FOR_ANOTHER = re.compile(r"\b(?:for|to|into|with) (?:the|an?|something)\b")
ONLY_ONE = re.compile(
    r"\W*(?:(?:yes|yeah|yep|sure|ok|okay|it|that|this|one|the|is|that's|fine|right|please|thanks|correct)\b\W*"
    r"|[对是好的就这那个可以行嗯]\W*)+",
    re.ASCII,
)
NOT_BEFORE_ALL = re.compile(r"\b(?:not|dont)\b|n't\b|不")
ALL_WITHIN = re.compile(
    r"\b(?:everything|all (?:of )?(?:the )?items|whole|entire)\b.* (?:with|containing|has) "
)
ADDING = re.compile(
    r"\b(?:also|add|too(?! \w)|as well|plus|forgot|missed|what about)\b|^\W*(?:oh,? )?and\b|还有|还要|也|加上"
)
REQUEST = re.compile(r"\b(?:want|need|like|please|can|could|should|for|to)\b")
REPLACING = re.compile(r"\b(?:just|only|meant?|instead|rather|wrong|actually|sorry|not)\b|^\W*no\b")
WISH = re.compile(r"\b(?:like|want|need|make|prefer) (?:it|them)\b")
KEEPING = re.compile(r"\bkeep(?:ing)?\b|\b(?:don'?t|do not) (?:care|mind)\b")
NARROWING = re.compile(r"\b(?:just|only|meant?)\b|^\W*no\b|只|不对")
OTHERWISE_SAME = re.compile(
    r"\bsame\b|\b(?:only|just) (?:change|the \w+ (?:to|should))|其[他余]不变|一样|同款"
)
NOTHING_ELSE_CHANGES = re.compile(
    r"\b(?:else|rest|other \w+|otherwise)\b[^,.;!?]*\b(?:same|unchanged|identical|as (?:it )?is)\b"
    r"|\bsame(?: \w+)?,? (?:but|except|just|only)\b|\bsame (?:\w+ )?otherwise\b|\bnothing else\b"
    r"|其[他余]不变"
)
_RANGE = re.compile(
    r"(?<![\w$.#])(\d{1,2}) ?(?:[-~\u2013到至]|to|through|thru) ?(\d{1,2})(?![\w%]|\.\d)", re.ASCII
)
AGAINST = re.compile(
    rf"\b(?:not|{EXCEPT}|without|minus|keep(?:ing)?)\b|n't\b"
    r"|\b(?:all|any|anything|everything) but\b|不|除了"
)
# A position or a price that is negated or qualified.
NOT_THAT_ONE = re.compile(
    rf"(?:{AGAINST.pattern}) *(?:want +)?(?:the +)?"
    rf"(?:{ORDINAL.pattern}|{CHEAPEST.pattern}|{MOST_EXPENSIVE.pattern})"
    r"|\b(?:second|third|2nd|3rd|next)[ -](?:cheapest|priciest|dearest|most|least)\b",
    re.ASCII,
)
ALL_BUT = re.compile(
    r"\b(?:all|everything)(?: (?:of )?(?:them|it|the \w+))?,? "
    rf"(?:but(?: not)?|except for|{EXCEPT}|minus)\b"
)
# The words that follow take back some of what went before, and do not say how much.
SELF_CORRECTION = re.compile(
    r"\w.*(?:\bno,? (?:wait|sorry)\b|\bi mean\b|\bscratch that\b"
    r"|\bbut (?:i )?(?:only|just)\b|, no \d|哦不|不对)"
)
ALL_OF_A_KIND = re.compile(r"\ball (?:of )?(?:the|my) (?!stuff)([a-z]+)")
ONE_OF_ITS_KIND = re.compile(r"\b(?:one|1)(?: of(?: the| my)?)? $")
_COUNTS = "two|three|four|five"
_ALL_COUNTED = re.compile(rf"\ball ({_COUNTS})\b")
_COUNTED = re.compile(rf"\b({_COUNTS})(?: of(?: the| my)?)? $")


class PriceCue(NamedTuple):
    sign: int  # 1 for the dearer, and -1 for the cheaper
    is_superlative: bool


@lru_cache(maxsize=64)
def everything(record_nouns: tuple[str, ...]) -> re.Pattern[str]:
    """Words for all of the options: "all", "every item", or "the whole" of the record that holds them."""
    whole = "|".join((RECORDS, "lot", "thing", *map(re.escape, record_nouns)))
    return re.compile(
        r"(?<!that's )(?<!that is )(?<!\bat )(?<!after )(?<!first of )\ball\b(?! (?:right|good|set|i\b))"
        rf"|(?<!that's )\beverything\b(?! else| is| looks)|\b(?:whole|entire) (?:{whole})\b|\bevery \w+"
        r"|全部|所有|全都|都[要退换]|整[个单]"
    )


def price_cue(words: str) -> PriceCue | None:
    """None if the words speak of both ends, since either may be the one that is meant."""
    found = [(sign, m[0]) for sign, cue in ((-1, CHEAPEST), (1, MOST_EXPENSIVE)) if (m := cue.search(words))]
    return PriceCue(found[0][0], bool(re.search("st|最", found[0][1]))) if len(found) == 1 else None


def count_in(lead: str) -> int | None:
    """How many the words before a name ask for."""
    match = _COUNTED.search(lead)
    return WORD_VALUES[match[1]] if match else None


def count_after_all(text: str) -> int | None:
    match = _ALL_COUNTED.search(text)
    return WORD_VALUES[match[1]] if match else None


def with_ranges_spelt_out(text: str) -> str:
    return _RANGE.sub(lambda m: " ".join(map(str, range(int(m[1]), int(m[2]) + 1))) or m[0], text)


def position_of(match: re.Match[str], count: int) -> int:
    if match["word"] or match["han"]:
        return (ORDINAL_VALUES[match["word"]] if match["word"] else small_value(match["han"])) - 1
    return count - 1 if match["last"] else 0 if match["former"] else int(match["digits"] or match["nth"]) - 1
