"""Words that call something off, and what they are said of. Patterns here expect folded text."""

from turns.core.contracts.base import Span
from turns.core.values.scan import pattern
from turns.core.values.stems import STOP_WORDS
from turns.core.values.text import HAN, clauses, fold, inside
from turns.core.values.utterances import is_set_phrase

# After "I", "forget" is a failure to remember.
_SPEAKER = r"\b(?:i|we)(?: (?:always|often|sometimes|completely|totally|honestly))? "
_CALLS_OFF = (
    r"(?<!n't )(?<!not )\b(?:never ?mind|(?<!\bi )(?<!\bwe )forget|scratch|scrap|disregard"
    r"|do(?:n'?t| not) (?:worry about|bother (?:about|with)))\b"
)
_CALLS_OFF_IN_CHINESE = "(?:算了|不用管?了)"
_CALLS_OFF_ANYTHING = pattern(f"{_CALLS_OFF}|{_CALLS_OFF_IN_CHINESE}")
_THE = "(?:the|my|that|this|th[eo]se)"
# These end where a value or a name begins, or begin where it ends.
CALLS_OFF_BEFORE = pattern(rf"{_CALLS_OFF}(?: about)?(?: {_THE})?(?: (?!keep|make|just|use|it)[a-z]+)? #?$")
CALLS_OFF_AFTER = pattern(rf" ?(?:[那这][个单笔])?就?{_CALLS_OFF_IN_CHINESE}")
FORGETS = pattern(rf"(?:(?:{_CALLS_OFF}|{_SPEAKER}forget)(?: about)?(?: {_THE})? |(?:别|不用)管)$")
_UNWANTED_BEFORE = pattern(rf"\b(?:do(?:n'?t| not)|no longer) (?:want|need) {_THE} $|不需?要[那这]?(?= ?$)")
_UNWANTED_AFTER = pattern(
    r" (?:is (?:not|no longer)|isn'?t) (?:needed|necessary|wanted)\b|钱?[我就也]{0,2}不(?:需?要|用?退)了"
)
_POLITE_END = r"(?: (?:please|then|now|for now|thanks|after all|any ?more|back))*[了吧啦]*[ .!。]*"
_ENDS = pattern(_POLITE_END)
_OPENING = r" *(?:(?:oh|ok|okay|no|well|so|but|sorry|actually|just|please|you can|let'?s) +)*"
_PLAIN_START = pattern(rf"{_OPENING}(?:(?:i|we) )?(?:really )?(?:{_THE} )?|(?:其实|还是)?我?[那这]? ?")
# "Not now" puts a thing off, and a bare 不要50元 finds fault with the figure.
_NOT_FINAL = pattern(r"\bnow\b|不需?要 ?\d[^了]*$")
_CALLED_OFF = pattern(
    # To scrap goods is to be rid of them, which may be just what the request does.
    rf"{_OPENING}(?!scrap){_CALLS_OFF}(?: about)? (.{{1,80}}?){_POLITE_END}"
    r"| *(?:还是|那就?)?(?:(?:别|不用)管(.{1,20}?)|(.{1,20}?)(?:[那这]个)?(?:还是)?[都就]{0,2}"
    rf"{_CALLS_OFF_IN_CHINESE}){_POLITE_END}"
)
_AND = pattern(" and | & |[和跟、]")
_THING = pattern(rf"(?:{_THE} )?((?:[a-z0-9-]+ ){{0,2}}[a-z0-9-]+)|(?:[那这]?个|[那这][台件])?([{HAN}]+?)")
WHOLE_RECORD = pattern("[那这]一?[单笔]")


def calls_off(text: str) -> bool:
    return bool(_CALLS_OFF_ANYTHING.search(fold(text)))


def is_unwanted(before: str, after: str) -> bool:
    """Whether a clause ends by saying that the thing in it is not wanted: "I don't need the $20"."""
    said_after = _UNWANTED_AFTER.match(after)
    if not (said_after or _UNWANTED_BEFORE.search(before)):
        return False
    return bool(_ENDS.fullmatch(after, said_after.end() if said_after else 0))


def is_only_unwanted(folded: str, thing: Span) -> bool:
    """Whether the whole message says no more than that, with no condition, denial or other wish."""
    own = next((span for span in clauses(folded) if inside(thing, span)), thing)
    before, after = folded[own[0] : thing[0]], folded[thing[1] : own[1]]
    return (
        is_unwanted(before, after)
        and bool(_PLAIN_START.fullmatch(_UNWANTED_BEFORE.sub("", before)))
        and not _NOT_FINAL.search(folded, *own)
        and all(is_set_phrase(folded[slice(*span)]) for span in clauses(folded) if span != own)
    )


def only_calls_off(folded: str) -> bool:
    """Whether the words only call things off, beside a courtesy at most."""
    said = (folded[slice(*span)] for span in clauses(folded))
    return all(called_off_things(each) or is_set_phrase(each) for each in said)


def called_off_things(clause: str) -> list[str]:
    """The nouns of "never mind the lamp and the desk". Empty if the clause says anything else."""
    found = _CALLED_OFF.fullmatch(clause)
    if not found or WHOLE_RECORD.search(clause):
        return []
    pieces = [_THING.fullmatch(each) for each in _AND.split(found[found.lastindex or 0])]
    things = [each[each.lastindex or 0] for each in pieces if each]
    is_plain = len(things) == len(pieces) and STOP_WORDS.isdisjoint(" ".join(things).split())
    return things if is_plain else []
