"""Validate a generated step's output against the material that it was written from.

A reply may claim only what has a receipt. A note for another system also reports what the customer said, so
here a claim needs the material to state the same operation.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date

from turns.core.contracts.base import Value
from turns.core.contracts.generation import GenerationRequest
from turns.core.contracts.replies import Fact, FactSource, Passage
from turns.core.contracts.validation import Check, ValidationContext, ValidationFinding
from turns.core.reasons.validation import VetoReason
from turns.core.validation.clauses import Clause, Stance, split_clauses
from turns.core.validation.grammar import either, words
from turns.core.validation.operations import OPERATIONS
from turns.core.validation.receipts import all_operations_in, operations_in
from turns.core.validation.speech_acts import SpeechAct, classify
from turns.core.validation.values import check_values
from turns.core.values.text import HAN, blank_matches, fold

_NOT_DONE = VetoReason.DONE_NOT_IN_MATERIAL()
_NOT_PROMISED = VetoReason.PROMISE_NOT_IN_MATERIAL()
_FOREIGN = VetoReason.UNKNOWN_LANGUAGE()

# What follows one of these in a clause is wanted, not claimed.
_WISH = either(
    words(
        r"want(?:s|ed|ing)?|would like|wish(?:es)?|need(?:s|ed)?|ask(?:s|ed|ing)?|request(?:s|ed|ing)"
        r"|hop(?:es?|ing)|seek(?:s|ing)?|looking|interested|prefers?|(?:plans?|planning|intends?) to"
        r"|[ei]nquir\w+|please|awaiting|waiting|request (?:for|to)"
    ).pattern,
    "想|希望|需要|需求|要求|打算|计划|询问|咨询|有意|意向|寻求|请求|等待|请(?![了过])|(?<![主重])要",
)
_FINISHED = either(words("already|has been|have been|was|were").pattern, "已|[了过](?!解)|成功|完[成毕]")
_FUTURE = either(words("will|shall|going to|promised?|guaranteed?").pattern, "[会将]|承诺|保证|答应")
_COMMITS = either(words("promised|guaranteed").pattern, "承诺|保证|答应")
_BY_CUSTOMER = either(r"^(?:the )?(?:customer|client|lead|they|he|she) (?:will|is going)", "客户[会将]")
# Notes often omit the auxiliary verb, which the patterns in `OPERATIONS` expect.
_STATUS_WORDS = {
    "approve": either(words("agreed to|okayed").pattern, "获批|批准|[批核请]通过|同意[给退]|特批"),
    "pay": either(
        r"(?:payment|deposit) (?:\w+ ){0,2}(?:received|made|complete)", "付[清讫]|已付|付了|[款金].{0,3}到账"
    ),
    "discount": either(r"(?:discount|coupon|voucher) (?:\w+ ){0,2}(?:applied|given|issued|agreed)"),
    "refund": either(r"refund (?:\w+ ){0,2}(?:issued|processed|made|complete)"),
    "sign": either(r"\bsigned\b(?! (?:up|in|off))", "已签[约订署]|签了|[同约]已签"),
    "verify": either(words("verified|vetted").pattern, "已(?:核实|验证|认证)"),
}
_GRANTED = either(
    words(
        "gave|given|offered|entitled|eligible|got|received|applied|issued|confirmed|settled|cleared"
    ).pattern,
    "享[受有]|给[了予]|获得|提供了|结清",
)
_GRANTS = {
    "discount": either(words("free(?! to)|discount|coupon|voucher").pattern, "免费|优惠|折扣"),
    "refund": either(words("refund|credit(?! card)").pattern, "退款"),
    "pay": either(words("payment|deposit|settled").pattern, "结清"),
}
# That the customer got in touch and asked is true of every conversation.
_CUSTOMER_ACTED = either(
    r"^(?:the )?(?:customer|client|lead) (?:has )?(?:contacted|reached out|submitted an? "
    r"(?:request|[ei]nquiry))",
    "^.{0,6}客户已?提交了?.{0,12}(?:需求|咨询)",
)
# A model may not introduce these, even as a wish or as the customer's plan.
_MONEY_OPERATIONS = frozenset({"approve", "discount", "pay", "refund"})
# Operations that count as the same event.
_EQUIVALENT_OPERATIONS = {
    "ship": "send",
    "deliver": "send",
    "transfer": "pay",
    "book": "buy",
    "create": "buy",
}
_ARRIVED = either(words("arrived|came|received|got").pattern, "收到|到货")
_BOUGHT = either("[买订购]")
_FIGURE = re.compile(r"(?<![\d.,$¥£€])\d{1,2}(?![\d.,]\d|\d|\s*%)")


@dataclass
class _Material:
    clauses: list[Clause] = field(default_factory=list)
    done: set[str] = field(default_factory=set)
    promised: set[str] = field(default_factory=set)
    mentioned: set[str] = field(default_factory=set)


def validate_output(
    output: dict[str, Value], request: GenerationRequest, today: date, currency: str
) -> tuple[ValidationFinding, ...]:
    """Every finding in every field. A span indexes the one text that its quote is from."""
    known = {**request.material, "today": today.isoformat(), "currency": currency}
    facts = tuple(
        Fact(key=key, value=value, display="", source=FactSource.CANDIDATE_STATE)
        for key, value in known.items()
    )
    context = ValidationContext(language=request.language, today=today, facts=facts)
    material = _read_material(request.material)
    findings: list[ValidationFinding] = []
    for name, written in output.items():
        is_choice = request.fields[name].type == "choice"
        for _, value in _leaves(name, written):
            text = str(value).replace("_", " ") if is_choice else str(value)
            # The small number in an option such as "P1" or "tier 2" is part of its name.
            unnumbered = blank_matches(_FIGURE, text) if is_choice else text
            findings += check_values(Passage(text=unnumbered), context).findings
            findings += _check_claims(text, material)
    return tuple(findings)


def _check_claims(text: str, material: _Material) -> Iterator[ValidationFinding]:
    for clause in split_clauses(text):
        if not _is_copied(clause, material) and (veto := _veto(clause, material)):
            check, why = veto
            yield ValidationFinding(check=check, quote=text[slice(*clause.span)], span=clause.span, why=why)


def _is_copied(clause: Clause, material: _Material) -> bool:
    """Match a whole clause or its asserted part, so that "approved" does not match "not approved"."""
    return any(
        (clause.text, clause.stance) == (said.text, said.stance)
        or clause.text in _stated(said).text.split(", ")
        for said in material.clauses
    )


def _veto(clause: Clause, material: _Material) -> tuple[Check, str] | None:
    if not clause.text.isascii() and SpeechAct.FOREIGN in classify(clause):
        return Check.ACTION, _FOREIGN
    stated = _stated(clause)
    named = _named(stated)
    if _is_promise(stated):
        own_plan = _BY_CUSTOMER.search(stated.text) and named & _MONEY_OPERATIONS <= material.mentioned
        is_backed = own_plan or (named <= material.promised if named else _is_paraphrase(stated, material))
        return None if is_backed else (Check.PROMISE, _NOT_PROMISED)
    done = _done(stated)
    wanted = _past_operations(_asserted(clause)) - done
    known = material.done | ({"contact", "submit"} if _CUSTOMER_ACTED.search(clause.text) else set())
    if not done <= known or not wanted & _MONEY_OPERATIONS <= material.mentioned:
        return Check.COMPLETION, _NOT_DONE
    if not done and stated.grammar.done.search(stated.text) and not _is_paraphrase(stated, material):
        return Check.COMPLETION, _NOT_DONE
    return None


def _asserted(clause: Clause) -> Clause:
    """Keep attributed text, because attributing an invented claim to the customer does not make it true."""
    return clause if clause.stance is Stance.ATTRIBUTED else clause.only_asserted()


def _stated(clause: Clause) -> Clause:
    """The part of a clause stated as fact: not denied, supposed, asked or wished for."""
    asserted = _asserted(clause)
    wish = _WISH.search(asserted.text)
    if wish is None:
        return asserted
    marker = _FINISHED.search(asserted.text, wish.end())
    # "Wants the discount that was approved" still claims an approval.
    rest = asserted.text[max(wish.end(), marker.start() - 2) :] if marker else ""
    return replace(asserted, text=", ".join(filter(None, (asserted.text[: wish.start()].strip(), rest))))


def _is_promise(stated: Clause) -> bool:
    return bool(stated.grammar.promised.search(stated.text) or _COMMITS.search(stated.text))


def _named(clause: Clause) -> set[str]:
    return {_EQUIVALENT_OPERATIONS.get(name, name) for name in all_operations_in(clause)}


def _past_operations(clause: Clause) -> set[str]:
    text = clause.text
    if clause.language == "zh":
        found = operations_in(clause)[0]
    else:
        found = {
            operation.name
            for operation in OPERATIONS
            for verb in operation.verbs.findall(text)
            if not verb.endswith("ing") and not operation.nouns.fullmatch(verb)
        }
    found |= {name for name, cue in _STATUS_WORDS.items() if cue.search(text)}
    if _GRANTED.search(text):
        found |= {name for name, cue in _GRANTS.items() if cue.search(text)}
    return {_EQUIVALENT_OPERATIONS.get(name, name) for name in found}


def _done(stated: Clause) -> set[str]:
    past = _past_operations(stated)
    return past or (_named(stated) if stated.grammar.done.search(stated.text) else set())


def _is_paraphrase(stated: Clause, material: _Material) -> bool:
    """For a claim that names no known operation: most of its words are in one clause of the material."""
    own = _tokens(_FUTURE.sub(" ", stated.text))
    return any(2 * len(own & _tokens(_asserted(said).text)) > len(own) for said in material.clauses)


def _tokens(text: str) -> set[str]:
    found = re.findall(rf"[a-z]{{4,}}|[{HAN}]", re.sub("customer|客户", " ", text))
    return {token[:4] for token in found}


def _read_material(given: dict[str, Value]) -> _Material:
    material = _Material()
    for name, entry in given.items():
        for key, value in _leaves(name, entry):
            _note_record(material, key, str(value), is_nested=isinstance(entry, dict | list))
            for clause in split_clauses(value.replace("_", " ")) if isinstance(value, str) else ():
                _note_clause(material, clause)
    material.mentioned |= material.done
    return material


def _note_record(material: _Material, key: str, value: str, *, is_nested: bool) -> None:
    """A field such as `refunded: 40`, or an entry of a history such as `type: payment`."""
    is_figure = re.fullmatch(r"True|[\d.:TZ -]+", value)
    is_entry = is_nested and re.search("(?:type|kind)$", key)
    for operation in OPERATIONS:
        if (is_figure and operation.is_state(key, value)) or (
            is_entry and operation.nouns.fullmatch(fold(value))
        ):
            material.done.add(_EQUIVALENT_OPERATIONS.get(operation.name, operation.name))


def _note_clause(material: _Material, clause: Clause) -> None:
    stated = _stated(clause)
    material.clauses.append(clause)
    material.mentioned |= _named(clause)
    if _is_promise(stated):
        material.promised |= _named(stated)
        return
    material.done |= _done(stated)
    if _ARRIVED.search(stated.text):
        material.done |= {"send", "buy"}
    if _BOUGHT.search(stated.text) and _FINISHED.search(stated.text):
        material.done.add("buy")


def _leaves(key: str, value: Value) -> Iterator[tuple[str, Value]]:
    if isinstance(value, dict):
        for inner_key, inner in value.items():
            yield from _leaves(inner_key, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(key, inner)
    elif value is not None:
        yield key, value
