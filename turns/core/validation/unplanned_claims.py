"""What may back a seeming claim in a reply with no planned action, such as an outside agent's.

Such a reply mixes reports of lookups, labels and offers with what was done, and nothing says which is which.
"""

import re
from dataclasses import replace

from turns.core.contracts.validation import Check, Claim, Unchecked, ValidationContext
from turns.core.reasons.validation import UncheckedReason
from turns.core.validation.clauses import Clause
from turns.core.validation.grammar import either, words
from turns.core.validation.lookup_reports import has_booking, reported_fact
from turns.core.validation.operations import BENEFITS
from turns.core.validation.receipts import all_operations_in, operations_in, operations_of, supporting_action
from turns.core.validation.records import Records
from turns.core.values.text import find_phrase, fold

_LOOKED = (
    "checked|looked|searched|located|found|retrieved|reviewed|verified|identified|pulled up|accessed"
    "|confirmed that"
    "|calculated|gathered|noted|noticed|mentioned|received your|listed"
)
_ADVERBS = r"(?:(?:now|just|already|also|all|both|\w+ly) )*"
_LOOKING = re.compile(
    r"\b(?:has|have) been (?:\w+ly )?(?:located|found|retrieved|identified|verified|reviewed)\b|"
    rf"\b(?:i|we) (?:have |had |was able to |were able to )?{_ADVERBS}(?:{_LOOKED})\b"
    r"|(?:^|(?<= ))(?:now )?(?:that )?(?:i|we) (?:now )?have (?=(?:your|the"
    r"|all the) (?:\w+ ){0,2}(?:details|information|id)\b)"
)
_PARTICIPLE = (
    r"(?:(?!need|proceed|exceed|speed|indeed)\w{2,}ed|made|done|sent|paid|bought|set|put|given|gone|taken"
    "|begun)"
)
# A participle ahead of a noun describes it: "the updated details", "2 checked bags".
_DESCRIBING = re.compile(
    r"(?:\b(?:the|an?|any|your|their|for|of|with|or|and|free|total|\d+|two|three|by|about|regarding) "
    r"|^(?:\w+ |(?=updated|checked|estimated|expected|preferred|selected|saved|requested|proposed)))"
    r"(?P<word>\w{3,}ed) (?!(?:\w+ly|the|an?|your|it|you|this|that|them|to|for|on|in|at|with|by|from|and"
    r"|as|back|off"
    r"|up|out|all|both|now|today|under|using|via|within|per)\b)(?P<noun>[a-z]+)"
)
_NOT_A_NOUN = words("i|we|you|is|are|was|were|has|have|been|it|they|just|now|already|successfully")
_STILL_TO_DO = re.compile(
    rf"\b(?:can|could|may|must|would|to|will) (?:\w+ )?be {_ADVERBS}{_PARTICIPLE}(?: (?:and"
    rf"|or) {_PARTICIPLE})?\b"
    r"|\b(?:is|are) (?:\w+ )?(?:entitled|required|allowed|permitted|needed|associated|related|based"
    r"|considered"
    r"|limited|classified|interested|expected|delayed|included|listed|priced)\b"
    r"|(?<!been )\b(?:associated|related|based|needed|required|provided|used|mentioned|selected|delayed"
    r"|included)\b"
    r"|\bcan now\b|^i hope .*"
    r"|\b(?:to|can|will) (?:\w+ )?(?:complete|set)\b"
)
_HARM = "(?:inconvenience|trouble|frustration|confusion|disruption|distress|stress|concern|disappointment)s?"
# Neither the harm that an apology names nor the customer's own plan is something that we did.
_NOT_OUR_DOING = re.compile(
    rf"\b{_HARM} (?:that )?(?:\w+ ){{0,2}}(?:(?:may|must) )?(?:(?:has|have|had) )?caused\b"
    rf"|\b(?:(?:has|have) )?caused (?:\w+ ){{0,3}}{_HARM}\b"
    r"|^(?:since|as|because) you are (?:chang|cancell?|modify|return|exchang)ing\b"
)
_EVENT = either(
    words(
        _PARTICIPLE,
        r"success\w*|complete|now|no longer|went|through|back (?:on|in|to)|on (?:its|the|their) way|enjoy"
        r"|ready"
        r"|in (?:progress|process|effect|place)|pending|effective|void|congrat\w+|see you|expect\w*"
        r"|waiting|awaits?|^you are on the|good to|yours|has an?"
        r"|(?<!since )(?<!if )you have an?|got",
        r"is final|(?:is|are) in your (?:account|profile|inbox)|your (?:cancell?ation|refund|upgrade"
        r"|exchange)"
        r" (?:confirmation|on file)",
        r"confirmation (?:number|code|email)|reference|(?:am|are|is) (?:\w+ )?(?!\w*thing|regarding"
        r"|missing)\w+ing",
        r"your new (?:\w+ )?is|^(?:i am |we are )?(?:cancell?ing|booking|processing|refunding"
        r"|sending) (?:it|your)",
    ).pattern,
    "[已了啦好成完妥]|正在|参考|祝",
)
# These forms state no event, whatever the facts are.
_NO_EVENT_FORM = re.compile(
    r"(?:(?:i|we) (?:can|could|need|will need|understand|recommend|hope)|to (?:proceed|assist|help)"
    r"|according to"
    r"|regarding|such as|before|here (?:is|are) the (?:details|options))\b"
)
_REFERENCE = re.compile(
    r"(?:booking|reservation)(?: number| code| id| #)?(?: is)?:? #?(?P<code>(?=[a-z]*\d)\w{6,})"
)

# The rest of a clause may name a card or a reason, which is not what the action was done to.
_ADJUNCT = re.compile(
    r" (?:(?:back )?(?:to|from|using|on|with|via) (?:your|the) (?:[\w-]+ ){0,3}(?:card|account|methods?"
    r"|profile)"
    r"|as (?:a )?(?:compensation|gesture|goodwill|requested)|under|due to|for (?:the|your|both|all|this)"
    r"|(?:at|with) no)\b(?:(?!refund| and ).)*$"
)
_PLAINER = [
    (re.compile(pattern), plain)
    for pattern, plain in {
        r"\bdowngrad": "upgrad",
        r"\b(?:charges?|payment|cost|difference|fee)\b(.*) (?:applied|processed|made"
        r"|deducted)\b": r"amount\1 charged",
        r"\bdeducted\b": "charged",
        r"\b(?:gift|credit) card\b": "",
    }.items()
]
_GIVEN = words("issued|added|provided")  # what send_voucher does to a voucher
_NOW = words("(?:is|are) now|now (?:includes?|has|have)")
# The head of the subject or object, and what it was changed to include.
_WHAT_CHANGED = re.compile(
    r"^(?:(?:i|we) (?:\w+ ){0,2}\w+ed )?((?:(?!(?:on|for|in|of|to|with|has|have|is|are|was"
    r"|were) )\S+ ?){1,5})"
    r"|(?:ed with|to include) ((?:(?!(?:on|for|in) )\S+ ?){1,9})"
)
_KINDS_OF_CHANGE = frozenset({"add", "remove", "upgrade"})


def support_for_unplanned_claim(clause: Clause, records: Records, whole: str) -> Claim | Unchecked | None:
    """`whole` is the folded reply."""
    rest = _without_known_things(clause, records)
    if not _states_an_event(rest, records):
        if records.context.facts or _NO_EVENT_FORM.match(clause.text) or _LOOKING.match(clause.text):
            return Unchecked(what=UncheckedReason.STATEMENT_TRUTH(), span=clause.span)
        return None
    if action := action_behind(rest, records):
        return Claim(check=Check.COMPLETION, span=clause.span, action=action)
    if fact := reported_fact(rest, records, whole):
        return Claim(check=Check.COMPLETION, span=clause.span, fact=fact)
    return None


def claims_other_change(clause: Clause, context: ValidationContext) -> bool:
    """Whether "updated" is said of what a sibling tool changes: `update_order_items` changes no address."""
    if operations_in(clause)[0] != {"change"}:
        return False
    families = {action.rpartition("_")[0] for action in context.succeeded if action.count("_") > 1}
    changed = " ".join(part for found in _WHAT_CHANGED.findall(clause.text) for part in found)
    return any(
        family in families and re.search(rf"\b{re.escape(thing[:3])}", changed)
        for family, _, thing in (
            name.rpartition("_") for name in context.internals if name not in context.succeeded
        )
    )


def action_behind(clause: Clause, records: Records) -> str | None:
    """The action whose receipt backs the clause once it is put plainly, or whose result shows it."""
    context = records.context
    if not context.succeeded:
        return None
    text = _ADJUNCT.sub("", clause.text)
    for pattern, plain in _PLAINER:
        text = pattern.sub(plain, text)
    core = replace(clause, text=text, asserted=text)
    # A playbook says in `does` which kinds of change a tool makes. With no playbook, it may be any.
    changes = frozenset() if context.internals else _KINDS_OF_CHANGE
    if action := supporting_action(core, context.succeeded, changes):
        return action
    verbs, nouns = operations_in(core)
    if _GIVEN.search(text) and verbs <= {"add"} and not nouns & BENEFITS:
        sent = (action for action in context.succeeded if action.startswith("send_"))
        if action := next((each for each in sent if each.rpartition("_")[2] in text), None):
            return action
    if _describes_the_result(core, records):
        return next((each for each in context.succeeded if operations_of((each,)) & {"change", "book"}), None)
    payments = {
        "refund" if leaf.text.startswith("-") else "pay"
        for leaf in records.observed
        if leaf.key == "amount" and "history" in leaf.row.name
    }
    about_money = (verbs | nouns) & payments and supporting_action(
        core, (*context.succeeded, *payments), changes
    )
    return context.succeeded[0] if about_money else None


def _describes_the_result(clause: Clause, records: Records) -> bool:
    """As in "you are now in a suite", where a result holds "suite"."""
    shown = (leaf.text for leaf in records.observed if len(leaf.text) > 3)
    return (
        bool(_NOW.search(clause.text))
        and all_operations_in(clause) <= {"book"}
        and any(find_phrase(clause.text, text) for text in shown)
    )


def _states_an_event(clause: Clause, records: Records) -> bool:
    grammar = clause.grammar
    if grammar.presupposed.search(clause.text) or grammar.done.search(clause.asserted):
        return True
    if grammar.standing.search(clause.asserted) and not has_booking(records):
        return True
    text = _DESCRIBING.sub(_undescribed, _NOT_OUR_DOING.sub("", clause.asserted))
    return bool(_EVENT.search(_STILL_TO_DO.sub("", text)))


def _undescribed(found: re.Match[str]) -> str:
    return found[0] if _NOT_A_NOUN.match(found[0]) else found["noun"]


def _without_known_things(clause: Clause, records: Records) -> Clause:
    """Drop the words for looking, the ids of records that exist, and events that the customer reported."""
    told = fold(records.told)

    def known_reference(found: re.Match[str]) -> str:
        return "record" if found["code"] in records.folded else found[0]

    def told_event(found: re.Match[str]) -> str:
        said = re.search(rf"\b{found['word'][:5]}\w*ed\b", told) and found["noun"].removesuffix("s") in told
        return (
            found[0].replace(f"{found['word']} ", "") if said and found[0].startswith("your ") else found[0]
        )

    def plain(text: str) -> str:
        return _DESCRIBING.sub(told_event, _REFERENCE.sub(known_reference, _LOOKING.sub("i see ", text)))

    return replace(clause, text=plain(clause.text), asserted=plain(clause.asserted))
