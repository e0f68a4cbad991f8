"""Tell a command or a wish from a reason or a remark, by its grammar alone."""

from itertools import pairwise

from turns.core.values.commerce_words import RECORDS
from turns.core.values.everyday_words import EVERYDAY_WORDS
from turns.core.values.reports import Clause
from turns.core.values.scan import pattern
from turns.core.values.text import HAN, fold
from turns.core.values.utterances import is_set_phrase

# What any business may be told to do. Another verb is known by the object that follows it.
_VERB = (
    r"(?:(?:re)?send|e-?mail|mail|post|text|call|ring|contact|notify|book|reserve|schedule|arrange|add|remove"
    r"|delete|close|reset|update|change|cancel|(?:un)?subscribe|register|enrol+|sign|issue|print|provide|give"
    r"|show|renew|upgrade|(?:de|re)?activate|unlock|stop|set up)"
)
_HAN_VERB = (
    r"(?:[寄送查删加]|订(?![单金])|[补重]?[发开](?![货现始车的了])|修?改|更[改新换]|预[约订定]|注销|退订|取消|提供|通知"
    r"|联系|安排|打印|重置|绑定|解绑|升级|续费)"
    r"(?!.?编?号(?!码))"  # or it begins the name of a number, as in 预约号
)
_NOT_A_COMMAND = (
    r"(?:[a-z]{2,}(?<!e)ed|[a-z]{3,}ing|[a-z]+(?<!s)s|[a-z]+(?<!p)ly"
    # Words of a closed class, then irregular past tenses, then the verbs of remarks.
    r"|about|after|all|am|are|at|be|been|before|both|by|can|could|did|do|even|except|for|from|half|if|in|into"
    r"|like|may|might|must|near|not|of|off|on|once|only|or|over|per|quite|rather|should|since|still|such|than"
    r"|that|though|through|to|under|unlike|until|via|what|when|where|whether|which|while|will|with|without|would"
    r"|bought|broke|chose|felt|forgot|found|gave|got|had|heard|kept|left|lost|made|meant|paid|said|saw|sent"
    r"|sold|spent|thought|told|took|were"
    r"|appreciate|believe|blame|consider|enjoy|excuse|forgive|hate|have|hope|imagine|love|pardon|thank|trust|wish)"
)
_POLITE = r"(?:(?:please|pls|kindly|also|just|don'?t|do not) )*"
_COMMAND = pattern(
    rf"{_POLITE}(?:{_VERB} (?!is\b|was\b|of\b)|(?!{_NOT_A_COMMAND} )[a-z]+ (?:me|us|my|our|an?|some|the)\b"
    r"(?! wrong\b| [a-z]+ (?:is|was|are|were|went|has|had)\b))"
    rf"|(?:请|麻烦[你您]?|[能可]不?[能以]|再|还|也|别|不要)*(?:[帮给替]我|帮忙|把|{_HAN_VERB}(?!.*[了没]))"
    r"(?!.*(?:[太很过]|错了))"
)
# With no article, an unknown word is known for a verb only by the code after it, or in Chinese by 一下.
_BEFORE_A_CODE = pattern(
    rf"{_POLITE}(?!{_NOT_A_COMMAND} |(?:likewise|ditto) )([a-z-]+) (?:{RECORDS})? ?#?[a-z]*\d"
)
_LEAVE_SOMEWHERE = pattern(r"leave [^,]{1,30} (?:with|at|by) (?:an?|the|my)\b")
_VERB_AND_NOUN = pattern(rf"{_POLITE}(?!{_NOT_A_COMMAND} )[a-z]+(?: [a-z]+){{1,2}}")
_BEFORE_A_SOFTENER = pattern(rf"(?:请|麻烦)?[{HAN}]{{1,2}}(?<![了等想])一下(?:[{HAN}]{{2}}| ?#?[a-z]*\d)")
_WISH = pattern(
    r"(?:(?:i|we)(?:'d|'ll| would| will)?(?: also| just| really| still)? )?(?:like|love|want|need) "
    rf"(?:an?|some|another|(?:you )?to {_VERB}|you to)\b"
    r"|(?:an?|some) .+ please\W*$"
    r"|我们?[还也]?(?:需要|想要?|要)(?!.*[了买]\W*$)"
)
_NEW_OBJECT = pattern(
    r"(?:[a-z']+ ){0,4}?(?<!as )(?<!for )(?<!in )(?<!to )(?<!with )(?:an?|some|another) "
    r"(?![a-z]+ ones?\b)|[a-z]+ (?:me|us) (?:that|this) [a-z]+ [a-z]"
    r"|stop (?:send|e-?mail|text|call)ing (?!it\b)"
)
_OBJECT = pattern(
    r"\b(?:an?|some|another) ((?:[a-z]+ ){1,3}?[a-z]+)"
    r"(?=\W*$| (?:please|too|as|for|of|to|by|on|in|at|with|from|that|today|now|right|asap|instead)\b)"
    rf"|一?[张份封]([{HAN}]{{4,8}}?)(?:给我|吗|吧)?\W*$"
)
# Where a request may follow another with no comma or stop.
_BREAK = pattern(
    r" [-–/&+] |—|(?<![\w(])\(?\d\) |\b(?:also|as well as) |然后|并且?|同时|顺便|另外|以及|还有"
    rf"|(?<=[{HAN}]) (?=[{HAN}])|(?<=\d) ?(?={_POLITE}{_VERB} |[请帮给把]|{_HAN_VERB})"
    rf"|(?<=\w)(?<!\bto)(?<!you)(?<!they)(?<!ld)(?<!ll)(?<!'t)(?<!not)(?<!please)"
    rf" (?={_VERB} (?:me|us) )"
)


def is_command(words: str) -> bool:
    """ "Send me a list", and not "found a better one" or "have a nice day"."""
    return bool(_COMMAND.match(words) or _BEFORE_A_SOFTENER.match(words))


def verb_before_a_code(words: str) -> str:
    """The first word of "expedite B123". Empty if the words have another form."""
    found = _BEFORE_A_CODE.match(words)
    is_verb = found and (found[1] not in EVERYDAY_WORDS or _LEAVE_SOMEWHERE.match(words))
    return found[1] if found and is_verb else ""


def is_verb_and_noun(words: str) -> bool:
    """Whether the words may be like "waive fees". Only their place can show that the first is a verb."""
    found = _VERB_AND_NOUN.fullmatch(words)
    return bool(found) and not is_set_phrase(words) and not {*words.split()[-2:]} & {*EVERYDAY_WORDS}


def is_plain_wish(words: str) -> bool:
    """ "I need a receipt", and not "I need the money" or "I want to save up"."""
    return bool(_WISH.match(words))


def has_new_object(words: str) -> bool:
    """Whether its object has not been spoken of before, as in "send me an invoice for it"."""
    return bool(_NEW_OBJECT.match(words))


def compound_object(words: str) -> str:
    """The "return label" of "send me a return label". Empty if the object is one word."""
    found = _OBJECT.search(words)
    return found[found.lastindex or 0] if found else ""


def pieces_of(clause: Clause) -> list[Clause]:
    """The clause, cut wherever another request may begin."""
    cuts = [(0, 0), *(each.span() for each in _BREAK.finditer(clause.text)), (len(clause.text), 0)]
    at = clause.span[0]
    spans = ((start, end) for (_, start), (end, _) in pairwise(cuts) if start < end)
    return [Clause((at + start, at + end), clause.text[start:end]) for start, end in spans]


def with_opening(text: str, clauses: list[Clause], clause: Clause) -> str:
    """The clause with the words that join it to the one before. `text` is the message as written."""
    start = max((each.span[1] for each in clauses if each.span < clause.span), default=0)
    return fold(text[start : clause.span[1]])
