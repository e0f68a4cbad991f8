"""Words that negate, except or replace a phrase, and whether the folded words around one do so."""

from turns.core.contracts.base import Span
from turns.core.values.scan import pattern

NOT = r"(?:\b(?:not|never|cannot|no longer|(?:do|does|did|ca|wo|is|was|are|would|should|have|has)n'?t)\b)"
NEGATIVE = pattern(rf"{NOT}|\b(?:no|nope|nah|without|stop)\b|[不没别勿无甭免]")

NEGATION_TERMS = frozenset(("not", "no"))
# Alternatives to put into a pattern.
EXCEPT = "except|excluding|besides|apart from|aside from|other than|with the exception of"
CHANGE_TO = "改成|改为|换成"
CORRECTION = (
    r"\b(?:sorry|i meant?|actually|oops|no|wait|make (?:it|that)|rather|correction)\b"
    f"|不对|错了|应该是|{CHANGE_TO}"
)

_BRIDGE = (
    "a|an|the|my|any|that|this|it|to|for|in|on|at|by|be|you|u|me|want|wanna|need|mean|meant|say|said|ask"
    "|asked"
    "|asking|trying|looking|like|wish|going|gonna|really|actually|even|ever|just|use|using|do|get|give|send"
    "|issue|because|based|located|from|have|go|ahead|with|and|try|please|think|i|we"
)
_BEFORE = pattern(
    rf"(?:{NOT}|\b(?:instead of|rather than|{EXCEPT}|neither|nor|without|no need|forget(?: about)?"
    rf"|ignore|anything but))(?: (?:{_BRIDGE})\b){{0,5}}(?P<noun>(?<! it)(?: (?!it )[a-z-]+){{1,2}})??[ #]*$"
    r"|(?:不是|不在|不再|不要|不想|不用|不必|不需要?|不打算|无需|而非|并非|除了|没有?"
    r"|(?<![特分个区级类识性告])别|勿|不)"
    r"(?:[再给帮我们想要用去在是说打加退写填那这个]{0,4}) ?$"
)
_BARE_NO = pattern(r"\bno (?:more )?$")
_AFTER = pattern(
    r" (?:one )?(?:(?:is|was) (?:wrong|incorrect|the wrong|a typo|not (?:it|right|correct|the))"
    r"|(?:is|was)n'?t (?:it|right|correct|the)|(?:does|wo)(?:n'?t| not) work)"
    r"| ?(?:这个|那个)?(?:是错的|不对|[写说填打]?错了|不用了|不要了|停机|作废)"
)
_FAULTY_GOODS = pattern(
    r" (?:is|was)(?: the wrong|(?:n'?t| not) the right) (?:size|colou?r|model|style|fit|item|product)\b"
)
_REPLACED = pattern(rf" ?(?:{CHANGE_TO}|改到|搬到|换到)")
_NOT_NEGATING = pattern(r"(?:why|if|whether or|能|可|要|是|有) ?$")
_LEAD_IN = r"(?:(?:and|but|also|oh|so|ok|yes) )*"
# At the start of a clause these may mean "as well as".
_IN_ADDITION = pattern(rf"{_LEAD_IN}(?:besides|a(?:part|side) from|other than th(?:at|is))\b")
_CODE = r"[#$]?[a-z-]*\d[a-z0-9-]*"
_EXCEPTED_VALUE = pattern(
    rf"(?:\b(?:{EXCEPT})(?: for)?(?: the| my| our)?(?: (?!that|this)[a-z]+)?(?: number)? |除了(?:订单)? ?)"
    rf"(?:{_CODE}(?:,? (?:and|or|&) |, | ?[和跟、] ?)(?:the |my )?)*#?$"
)
_EXCEPTED_THING = pattern(
    rf"{_LEAD_IN}(?:{EXCEPT})(?: for)? "
    rf"(?:(?:the|my|our|an?|one|th[eo]se|th(?:at|is) one)\b|(?:[a-z]+ )?{_CODE})|除了(?![这那此])"
)
_KEEP_BEFORE = pattern(
    r"\b(?:keep(?:ing)?|leave)(?: the| my)?(?: [a-z]+)? #?$|(?<![不别用])保留(?:订单)? ?#?$"
)
_KEEP_AFTER = pattern(r" (?:alone|as (?:it )?is|unchanged|untouched)\b| ?(?:保留|留着|不动|别动|不变)")
_MORE_CODES = pattern(rf"(?:(?:,? and |, ?|[和跟、]){_CODE})*")
# Any other clause may still be about the record: "keep B123, but refund $5".
_END_OR_ANOTHER_RECORD = pattern(
    r"(?: (?:please|though|for now))?[ ,.;!，。]*(?:(?:thanks|thank you|谢谢)?[ .!。]*$"
    r"|(?:(?<=[,.;!，。] )|(?<=[,.;!，。])|and |but )[^,.;!?，。0-9$]*?(?:[a-z]-?[0-9]|[0-9]{5}))"
)
_BREAK = pattern(r"[,.;!，。]|\b(?:and|but)\b")
_INABILITY = pattern(
    r"\b(?:can'?t|cannot|could(?:n'?t| not)|(?:un|n'?t |not )able to|(?:wo|does|did)(?:n'?t| not) let)\b"
    r"|无法|不能|没法"
)
_NOT_RECEIVED = pattern(r"\b(?:never|(?:have|did)(?:n'?t| not))(?: yet)? (?:receive|g[eo]t)[a-z]*")
_DENIAL = pattern(
    rf"(?!can){NOT}|\b(?:nobody|no[ -]one|none|nothing|neither|hardly|deny|who (?:said|says|told)|whether"
    r"|unless|if (?:i|it|we|s?he|they|some\w+)|no(?= $))\b"
    r"|没有?[人说]|没有|不是|不算|并非|并不|从[没未]|谁说|无人|如果|假如"
)
_NEW_STATEMENT = pattern(
    r"\b(?:because|cause|since|so|and|but|just)\b|因为|所以|只是|就是"
    r"|\b(?!said|say|think|claim|mean|that|sure|like|if|whether|unless|true|believe|you|admit)"
    r"[a-z']+ (?=i\b|it'?s\b|it [wi])"
)


def is_inability(before: str) -> bool:
    """ "I can't cancel it" is negative, and still asks for the cancellation."""
    return bool(_INABILITY.search(before))


def reports_a_problem(before: str) -> bool:
    """ "I never got B123" and "I can't cancel B123" are still about B123."""
    return bool(_NOT_RECEIVED.search(before)) or (is_inability(before) and " use " not in before)


def finds_fault_with_goods(after: str) -> bool:
    """ "B123 is the wrong size" is still about B123, unlike "B123 is the wrong one"."""
    return bool(_FAULTY_GOODS.match(after))


def denies_statement(before: str) -> bool:
    return bool(_DENIAL.search(_NEW_STATEMENT.split(before)[-1]))


def ends_with_no(before: str) -> bool:
    """This negates a noun ("no booking"), but corrects a value ("no 300")."""
    return bool(_BARE_NO.search(before))


def negation_before(before: str) -> tuple[int, str] | None:
    """Where the negation starts, and any nouns between it and the phrase."""
    match = _BEFORE.search(before)
    if not match or _NOT_NEGATING.search(before[: match.start()]):
        return None
    if (adding := _IN_ADDITION.match(before)) and match.start() < adding.end():
        return None
    return match.start(), match["noun"] or ""


def ends_with_exception(before: str) -> bool:
    """As before each id of "apart from B123 and B124"."""
    return bool(_EXCEPTED_VALUE.search(before))


def words_that_keep(folded: str, record: Span) -> Span | None:
    """ "Keep B123" and "leave B123 alone", but not "leave B123 with a neighbour" or "I can't keep B123"."""
    before = _KEEP_BEFORE.search(folded, max(0, record[0] - 40), record[0])
    listed = _MORE_CODES.match(folded, record[1]) if before else None
    end = listed.end() if listed else record[1]
    after = _KEEP_AFTER.match(folded, end)
    start, end = before.start() if before else record[0], after.end() if after else end
    is_kept = (before or (after and not after[0].isascii())) and _END_OR_ANOTHER_RECORD.match(folded, end)
    return (
        (start, end)
        if is_kept and not NEGATIVE.search(_BREAK.split(folded[max(0, start - 40) : start])[-1])
        else None
    )


def opens_with_exception(clause: str) -> bool:
    """ "Apart from the desk", but not "apart from that"."""
    return bool(_EXCEPTED_THING.match(clause))


def may_mean_as_well(clause: str) -> bool:
    return bool(_IN_ADDITION.match(clause))


def is_negated_after(after: str) -> bool:
    """As in "B123 is wrong" and "上海改成北京"."""
    return bool(_AFTER.match(after) or _REPLACED.match(after))
