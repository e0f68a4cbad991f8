"""Resolves evidence references to records. An unresolved reference becomes a missing link."""

from collections import Counter
from typing import get_args

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from traces.descriptions import describe_call, describe_input, describe_reason, readable, show
from traces.highlights import HighlightedText
from traces.why.articles import article_source
from traces.why.chain import ConfirmedSummary, Source, SourceKind
from traces.why.queries import MessageRecords, PartContext
from turns.core.contracts import inputs as i
from turns.core.contracts.evidence import (
    WHOLE_MESSAGE,
    Generated,
    InputEvidence,
    Observed,
    Retrieved,
    Words,
    evidence_id,
    input_number_of,
)
from turns.core.contracts.identity import CodeEntry
from turns.core.contracts.replies import Purpose, Receipt
from turns.core.contracts.statuses import AttemptStatus
from turns.core.values.masking import agree_where_shown
from turns.store.models import Input
from turns.translation import translate_reason


def missing_link(says: str, *evidence: str) -> Source:
    return Source(kind="break", says=says, evidence=evidence)


def source_of(records: MessageRecords, ref: str) -> Source:  # noqa: C901 (one flat case a kind)
    row, stored = records.evidence.get(ref), records.inputs.get(input_number_of(ref))
    if stored and ref == evidence_id(stored.number, WHOLE_MESSAGE):
        return _whole_message(stored, ref)
    if row is None:
        return missing_link(_("Evidence %(id)s is missing from the record.") % {"id": ref}, ref)
    if stored is None:
        return missing_link(
            _("The input behind evidence %(id)s is missing from the record.") % {"id": ref}, ref
        )
    evidence, payload = row.evidence, stored.arrival.payload
    found = Source(
        kind="control",
        says=describe_input(payload),
        evidence=(ref,),
        turn=stored.turn,
        version=row.version,
        at=stored.accepted_at,
    )
    match evidence, payload:
        case Words(span=(start, end)), i.CustomerMessage() if agree_where_shown(
            payload.text[start:end], evidence.quote
        ):
            return found.replace(
                kind="words", says="", words=HighlightedText(text=payload.text, spans=((start, end),))
            )
        case Words(), _:
            return missing_link(_("Evidence %(id)s quotes words that its message lacks.") % {"id": ref}, ref)
        case Observed(observation=call), _:
            kind = "call" if call.key else "lookup"
            return found.replace(kind=kind, says=describe_call(call), observation=call, key=call.key)
        case Retrieved(passage=passage), _:
            return article_source(found, passage, records.message.conversation.playbook)
        case Generated(), _:
            says = (
                _("Its template wrote this.")
                if evidence.problem
                else _("A model wrote this. It is not a verified fact.")
            )
            grounds = "\n".join(
                f"{readable(name)}: {show(text)}" for name, text in (evidence.output or {}).items()
            )
            return found.replace(kind="generated", says=says, grounds=grounds)
        case InputEvidence(kind="code"), i.CustomerMessage(code=CodeEntry(result=result)):
            return found.replace(kind="identity", says=describe_reason(f"CODE_{result.upper()}"))
        case _, i.AgentCall():
            given = (f"{name}: {show(value)}" for name, value in payload.arguments.items())
            return found.replace(kind="agent", by=payload.agent, grounds="\n".join(given))
        case _, i.AgentDraft():
            return found.replace(kind="agent", by=payload.agent)
        case _, i.Identification():
            return found.replace(kind="identity", by=payload.voucher)
        case _, i.Decision():
            grounds = " · ".join(filter(None, (payload.reason, payload.comment)))
            return found.replace(kind="decision", by=payload.by.name, grounds=grounds)
        case _, i.Correction():
            return found.replace(kind="correction", by=payload.by.name, grounds=payload.reason)
        case _, i.Edit():
            says = _edit(records, payload, ref)
            return found.replace(kind="entry", says=says, by=payload.by.name, grounds=payload.comment)
        case _, i.StartTask():
            entered = "\n".join(f"{readable(slot)}: {show(value)}" for slot, value in payload.values.items())
            return found.replace(kind="entry", by=payload.by.name, grounds=entered)
        case _, i.CloseRequest():
            return found.replace(by=payload.by.name, grounds=payload.note)
        case _, i.Settlement():
            return found.replace(kind="call", by=payload.by.name, grounds=payload.grounds, key=payload.key)
    return found


def _whole_message(stored: Input, ref: str) -> Source:
    words = HighlightedText(text=getattr(stored.arrival.payload, "text", ""))
    return Source(
        kind="words", says="", evidence=(ref,), turn=stored.turn, at=stored.accepted_at, words=words
    )


def _edit(records: MessageRecords, edit: i.Edit, ref: str) -> str:
    """The old value comes from the approval that was edited."""
    before = records.edited.get(edit.approval)
    old = {fact.key: fact.display for fact in before.write.facts} if before else {}
    facts = (fact for each in records.part_contexts for fact in each.part.facts if ref in fact.evidence)
    new = {slot: show(value) for slot, value in edit.values.items()} | {x.key: x.display for x in facts}
    changes = (
        (
            _("%(name)s changed the %(slot)s from %(old)s to %(new)s.")
            if slot in old
            else _("%(name)s changed the %(slot)s to %(new)s.")
        )
        % {"name": edit.by.name, "slot": readable(slot), "old": old.get(slot), "new": new[slot]}
        for slot in edit.values
    )
    return " ".join(changes)


def consent_and_receipt(records: MessageRecords, context: PartContext) -> list[Source]:
    found = []
    if receipt := context.part.receipt:
        found.append(_receipt(records, receipt, context))
    elif context.part.purpose is Purpose.SUCCESS:
        found.append(missing_link(_("It reports a success, and no receipt is recorded.")))
    if context.approval_id:
        found += _approval(records, context)
    if context.confirmation:
        found += _confirmation(records, context.confirmation)
    return found


def _receipt(records: MessageRecords, receipt: Receipt, context: PartContext) -> Source:
    found = source_of(records, receipt.evidence)
    if found.kind == "break":
        return found
    if context.attempt is None:
        return missing_link(_("The intent behind the receipt is missing from the record."), receipt.evidence)
    payload = records.inputs[input_number_of(receipt.evidence)].arrival.payload
    succeeded = (
        found.observation.status is AttemptStatus.SUCCESS
        if found.observation
        else isinstance(payload, i.Settlement) and payload.happened
    )
    if not succeeded or found.key != context.attempt.key:
        return missing_link(_("The receipt does not record a success of this write."), receipt.evidence)
    return found.replace(kind="receipt")


def _approval(records: MessageRecords, context: PartContext) -> list[Source]:
    approval = context.approval
    if approval is None:
        return [missing_link(_("Approval %(id)s is missing from the record.") % {"id": context.approval_id})]
    votes = [source_of(records, vote.evidence) for vote in approval.votes]
    counts = _("Lowering the amount counts as their approval.")
    votes = [vote.replace(says=f"{vote.says} {counts}") if vote.kind == "entry" else vote for vote in votes]
    needs = ngettext("It needs %(count)d approver.", "It needs %(count)d approvers.", approval.needed)
    found = Source(
        kind="approval",
        says=f"{translate_reason(approval.why)} {needs % {'count': approval.needed}}",
        evidence=tuple(vote.evidence for vote in approval.votes),
        approval=approval,
        votes=tuple(vote for vote in votes if vote.kind != "break"),
    )
    return [found, *(vote for vote in votes if vote.kind == "break")]


def _confirmation(records: MessageRecords, ref: str) -> list[Source]:
    words = source_of(records, ref)
    if words.kind == "break":
        return [words]
    found = words.replace(kind="confirmation", summary=_summary(records, ref))
    missing = missing_link(_("The summary that the customer confirmed is missing from the record."))
    return [found] if found.summary else [found, missing]


def _summary(records: MessageRecords, confirmation: str) -> ConfirmedSummary | None:
    asked = records.summary_input(confirmation) or 0
    message, trace = records.summaries.get(asked), records.traces.get(asked)
    if message is None or trace is None or trace.stages.spoken is None:
        return None
    summaries = [n for n, part in enumerate(trace.stages.spoken[0].parts) if part.purpose is Purpose.CONFIRM]
    own = [(n, sentence.span) for n, sentence in enumerate(message.sentences) if sentence.part in summaries]
    if not own:
        return None
    text = message.text[own[0][1][0] : own[-1][1][1]]
    return ConfirmedSummary(message=message.id, sentence=own[0][0], text=text, at=message.created_at)


def sort_and_merge(sources: list[Source]) -> tuple[Source, ...]:
    """List each source once, and each message once with all its quotes. The first of a kind is `#kind`."""
    kept: dict[object, Source] = {}
    shown: set[str] = set()
    for source in sorted(sources, key=lambda each: get_args(SourceKind).index(each.kind)):
        if source.kind != "break" and source.evidence and shown.issuperset(source.evidence):
            continue
        shown.update(source.evidence)
        key = input_number_of(source.evidence[0]) if source.kind == "words" else source.model_dump_json()
        if source.kind == "words" and (same := kept.get(key)) and same.words and source.words:
            words = same.words.replace(spans=same.words.spans + source.words.spans)
            kept[key] = same.replace(words=words, evidence=same.evidence + source.evidence)
        else:
            kept[key] = source
    count: Counter[str] = Counter()
    arranged = []
    for source in kept.values():
        count[source.kind] += 1
        nth = count[source.kind]
        arranged.append(source.replace(anchor=source.kind if nth == 1 else f"{source.kind}-{nth}"))
    return tuple(arranged)
