"""Whether the words around something take it back."""

from turns.contracts.base import Span
from turns.understanding.message import Message
from turns.understanding.vocabulary import pattern
from turns.understanding.words import terms_of

NOT = r"(?:\b(?:not|never|cannot|no longer|(?:do|does|did|ca|wo|is|was|are|would|should|have|has)n'?t)\b)"
NEGATIVE = pattern(rf"{NOT}|\b(?:no|nope|nah|without|stop)\b|[不没别勿无甭免]")

_BRIDGE = (
    "a|an|the|my|any|that|this|it|to|for|in|on|at|by|be|you|u|me|want|wanna|need|mean|meant|say|said|ask"
    "|asked"
    "|asking|trying|looking|like|wish|going|gonna|really|actually|even|ever|just|use|using|do|get|give|send"
    "|issue|because|based|located|from|have|go|ahead|with|and|try|please|think|i|we"
)
_BEFORE = pattern(
    rf"(?:{NOT}|\b(?:instead of|rather than|other than|except|neither|nor|without|no need|forget(?: about)?"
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
_REPLACED = pattern(r" ?(?:改成|改为|换成|改到|搬到|换到)")
_NOT_NEGATING = pattern(r"(?:why|if|whether or|能|可|要|是|有) ?$")


def negated(message: Message, span: Span, *, by_no: bool = False) -> bool:
    """`by_no` is for nouns: "no booking" is a negation, while "no 300" is a correction."""
    before = message.before(span[0])
    if by_no and _BARE_NO.search(before):
        return True
    match = _BEFORE.search(before)
    if match and not _NOT_NEGATING.search(before[: match.start()]) and _bridges(message, match["noun"]):
        # The "don't" of a reason such as "I don't need it" is used up there.
        at = span[0] - len(before) + match.start()
        if not any(each.span[0] <= at < each.span[1] for each in message.findings[-8:] if each.value):
            return True
    after = message.after(span[1])
    return bool(_AFTER.match(after) or _REPLACED.match(after))


def _bridges(message: Message, nouns: str | None) -> bool:
    """A negation reaches across the playbook's own words, as in "don't move booking B123"."""
    vocabulary = message.vocabulary
    known = (*(words.terms for words in vocabulary.slots.values()), *vocabulary.task_terms.values())
    return all(any(term in terms for terms in known) for term in terms_of(nouns or ""))
