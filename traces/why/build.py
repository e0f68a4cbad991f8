"""Builds the chain of each sentence in a message."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from traces.descriptions import describe_action, readable, show
from traces.terms import UNCHECKED
from traces.why.answers import plain_answer
from traces.why.chain import (
    Chain,
    ExplainedClaim,
    Explanation,
    LaterCorrection,
    PlannedAction,
    Source,
    SourceLink,
    UncheckedText,
)
from traces.why.queries import MessageRecords, PartContext
from traces.why.sources import consent_and_receipt, missing_link, sort_and_merge, source_of
from turns.core.contracts.actions import GateVerdict
from turns.core.contracts.agent import AGENT_DRAFT
from turns.core.contracts.base import Span
from turns.core.contracts.evidence import Words
from turns.core.contracts.replies import Draft, Fact, FactSource, Part, WordingMode
from turns.core.contracts.statuses import ApprovalStatus
from turns.core.contracts.trace import Sentence
from turns.core.contracts.validation import Claim, Validation
from turns.store.models import Message


def explain(message: Message) -> Explanation:
    """A customer's or an operator's message has no sentences to explain."""
    chains: tuple[Chain, ...] = ()
    if message.sentences:
        records = MessageRecords(message)
        chains = tuple(_chain(records, index, each) for index, each in enumerate(message.sentences))
    return Explanation(
        id=message.id,
        conversation=message.conversation_id,
        turn=message.turn,
        role=message.role,
        text=message.text,
        sentences=chains,
    )


def _chain(records: MessageRecords, index: int, sentence: Sentence) -> Chain:
    text, trace = records.message.text[slice(*sentence.span)], records.trace
    if trace is None or trace.stages.spoken is None or sentence.part >= len(records.part_contexts):
        says = _("The record has no planned action for this sentence.")
        sources = sort_and_merge([missing_link(says)])
        return Chain(index=index, text=text, span=sentence.span, answer=says, unbroken=False, sources=sources)
    reply, attempt = trace.stages.spoken
    assert attempt.draft
    context, validation = records.part_contexts[sentence.part], attempt.validations[sentence.part]
    part, version = context.part, records.versions.get(trace.version or trace.base_version)
    claims = _claims_in(sentence, validation)
    facts = [fact for fact in part.facts if any(claim.fact == fact.key for claim in claims)]
    generated = _generated_in(sentence, part, attempt.draft.passages[sentence.part].text)
    gates = _gates(records, context)
    # The part has the evidence for a refusal or an answer. Each fact has the evidence for its value.
    refs = [*(ref for fact in (*facts, *generated) for ref in fact.evidence), *context.evidence]
    planned_in = records.traces.get(context.gate_inputs[-1], trace).stages.playbook
    found = [
        *consent_and_receipt(records, context),
        *(source_of(records, ref) for ref in refs),
        *(source for fact in facts if (source := _without_evidence(fact))),
        _wording(part, attempt.draft, records.playbook_name(planned_in)),
        *_missing_links(part, claims, gates),
    ]
    if version is None:
        found.append(missing_link(_("The state version of this reply is missing from the record.")))
    if not records.message.text.startswith(attempt.draft.passages[sentence.part].text, sentence.offset):
        found.append(missing_link(_("The message differs from the draft that the validator passed.")))
    sources = sort_and_merge(found)
    answer = plain_answer(context, sources, gates)
    caution = _("It contains generated text, which is not a verified fact.")
    return Chain(
        index=index,
        text=text,
        span=sentence.span,
        answer=f"{caution} {answer}" if generated and part.reason != AGENT_DRAFT else answer,
        unbroken=all(source.kind != "break" for source in sources),
        claims=tuple(_explain_claim(records, claim, text, facts, sources) for claim in claims),
        sources=sources,
        action=PlannedAction(
            type=reply.type,
            says=describe_action(reply),
            base_version=reply.base_version,
            part=part,
            gates=gates,
            approved=bool(context.approval and context.approval.status is ApprovalStatus.APPROVED),
        ),
        state_version=version.number if version else None,
        events=version.events if version else (),
        checked=validation.checked,
        unchecked=tuple(_unchecked(sentence, validation, text)),
        vetoed_drafts=sum(not each.passed for each in trace.stages.tries),
        corrected_since=tuple(_corrected_since(records, context, facts)),
        warrant=trace.stages.warrant,
        playbook=records.playbook_name(trace.stages.playbook),
    )


def _within(sentence: Sentence, span: Span) -> Span | None:
    """Convert a span of the passage to a span of the sentence, or None if they do not overlap."""
    first, last = sentence.span
    start, end = max(span[0] + sentence.offset, first), min(span[1] + sentence.offset, last)
    return (start - first, end - first) if start < end else None


def _generated_in(sentence: Sentence, part: Part, passage: str) -> list[Fact]:
    """Generated text has no claim, so locate it by position. If reworded, it may be in any sentence."""
    places = ((f, passage.find(f.display)) for f in part.facts if f.source is FactSource.GENERATED)
    return [fact for fact, at in places if at < 0 or _within(sentence, (at, at + len(fact.display)))]


def _claims_in(sentence: Sentence, validation: Validation) -> list[Claim]:
    own = [c.replace(span=span) for c in validation.claims if (span := _within(sentence, c.span))]
    kept: list[Claim] = []
    # Widest first, so that a number inside a quoted value is not listed again.
    for claim in sorted(own, key=lambda each: (each.span[0], -each.span[1])):
        if not any(k.replace(span=claim.span) == claim and claim.span[1] <= k.span[1] for k in kept):
            kept.append(claim)
    return kept


def _unchecked(sentence: Sentence, validation: Validation, text: str) -> Iterator[UncheckedText]:
    for gap in validation.unchecked:
        if span := _within(sentence, gap.span) if gap.span else (0, 0):
            yield UncheckedText(what=str(UNCHECKED.get(gap.what, gap.what)), quote=text[slice(*span)])


def _gates(records: MessageRecords, context: PartContext) -> tuple[GateVerdict, ...]:
    """The last stored verdict of each gate that the part names."""
    part, latest = context.part, {}
    traces = (records.traces[at] for at in context.gate_inputs if at in records.traces)
    for verdict in (v for trace in traces for each in trace.stages.passes for v in each.verdicts):
        if verdict.kind == "approval":
            named = bool(context.attempt or context.approval)
        elif verdict.verdict == "BLOCK":
            named = verdict.reason == part.reason
        else:
            passed = {*part.gates, *(context.attempt.gates if context.attempt else ())}
            named = all(condition.code in passed for condition in verdict.conditions)
        if named and verdict.scope == part.scope and verdict.conditions:
            latest[verdict.step, verdict.kind] = verdict
    return tuple(latest[key] for key in sorted(latest))


def _missing_links(part: Part, claims: list[Claim], gates: tuple[GateVerdict, ...]) -> Iterator[Source]:
    evaluated = {condition.code for gate in gates for condition in gate.conditions}
    for code in part.gates:
        if code not in evaluated:
            yield missing_link(_("The verdict of gate %(code)s is missing from the record.") % {"code": code})
    for claim in claims:
        if claim.fact and all(fact.key != claim.fact for fact in part.facts):
            yield missing_link(_("The fact %(key)s is missing from the snapshot.") % {"key": claim.fact})
        if claim.action and part.receipt is None:
            yield missing_link(_("It reports a success, and no receipt is recorded."))


def _without_evidence(fact: Fact) -> Source | None:
    if fact.evidence or fact.source is FactSource.PLAYBOOK:
        return None
    if fact.source in (FactSource.EVIDENCE, FactSource.OBSERVATION, FactSource.ARTICLE):
        return missing_link(_("The fact %(key)s names no evidence.") % {"key": fact.key})
    return Source(kind="state", says=_("Warrant supplied this value itself, as it does today's date."))


def _wording(part: Part, draft: Draft, playbook: str) -> Source:
    if part.reason == AGENT_DRAFT:
        says = _("The agent wrote the words. They were validated under %(playbook)s.")
        return Source(kind="playbook", says=says % {"playbook": playbook})
    by_model = draft.method != "template"
    if part.mode is WordingMode.FIXED or not by_model:
        says = _("The words are the fixed wording of %(playbook)s.")
    elif part.mode is WordingMode.CHOSEN:
        says = _("A model chose among the wordings that %(playbook)s approves.")
    else:
        says = _("A model wrote the words from the facts and this wording of %(playbook)s.")
    phrasings = part.phrasings if by_model else part.phrasings[:1]
    return Source(kind="playbook", says=says % {"playbook": playbook}, grounds="\n".join(phrasings))


def _explain_claim(
    records: MessageRecords, claim: Claim, text: str, facts: list[Fact], sources: tuple[Source, ...]
) -> ExplainedClaim:
    fact = next((fact for fact in facts if fact.key == claim.fact), None)
    links = []
    for ref in fact.evidence if fact else ():
        source = next(source for source in sources if ref in source.evidence)
        evidence = (
            records.evidence[ref].evidence if ref in records.evidence and source.kind != "break" else None
        )
        quote = evidence.quote if isinstance(evidence, Words) else ""
        links.append(SourceLink(kind=source.kind, anchor=source.anchor, quote=quote))
    if not links and (claim.action or claim.fact):
        wanted = "receipt" if claim.action else "state"
        wanted = "playbook" if fact and fact.source is FactSource.PLAYBOOK else wanted
        # Missing links sort first, so the first source is one when the wanted kind is absent.
        source = next((source for source in sources if source.kind == wanted), sources[0])
        links.append(SourceLink(kind=source.kind, anchor=source.anchor))
    quote = text[slice(*claim.span)]
    return ExplainedClaim(quote=quote, span=claim.span, check=claim.check, fact=fact, rests_on=tuple(links))


def _corrected_since(
    records: MessageRecords, context: PartContext, facts: list[Fact]
) -> Iterator[LaterCorrection]:
    original = records.versions.get(records.trace.version or 0) if records.trace else None
    slots = {
        **(original.state.held | original.state.slots if original else {}),
        **(context.request.slots if context.request else {}),
    }
    for version, event in records.corrections:
        slot = slots.get(event.slot)
        if slot is None or slot.value == event.value or event.scope not in (None, context.part.scope):
            continue
        for fact in facts:
            # A fact that is not itself a slot carries the evidence of the slots that it came from.
            derived = fact.key not in slots and set(slot.evidence) <= set(fact.evidence)
            if fact.key == event.slot or derived:
                source = source_of(records, event.evidence)
                wording = (
                    _("Since then, %(name)s has cleared the %(slot)s: %(reason)s")
                    if event.value is None
                    else _("Since then, %(name)s has corrected the %(slot)s to “%(value)s”: %(reason)s")
                )
                values = {
                    "name": source.by or event.by,
                    "slot": readable(event.slot),
                    "reason": source.grounds,
                }
                says = wording % {**values, "value": show(event.value)}
                yield LaterCorrection(fact=fact.key, says=says, version=version.number)
