"""The short answer at the top of the why page."""

from django.utils.translation import gettext as _

from traces.descriptions import describe_reason, readable, show
from traces.why.chain import Source
from traces.why.queries import PartContext
from turns.core.contracts.actions import GateVerdict
from turns.core.contracts.agent import AGENT_DRAFT
from turns.core.contracts.replies import Purpose
from turns.translation import translate_reason


def plain_answer(context: PartContext, sources: tuple[Source, ...], gates: tuple[GateVerdict, ...]) -> str:
    part, approval = context.part, context.approval
    if any(source.kind == "break" for source in sources):
        return _("The record does not show in full why this was allowed: a link in its chain is missing.")
    if part.reason == AGENT_DRAFT and part.receipt is None:
        return _("The agent wrote this. The validator found no value or claim in it that the record lacks.")
    if part.purpose is Purpose.SUCCESS:
        return _success(context, next(source for source in sources if source.kind == "receipt"))
    if part.purpose is Purpose.AWAITING_APPROVAL and approval:
        wording = _("The customer had confirmed the %(what)s, and it was waiting for approval. %(why)s")
        return wording % {"what": approval.write.what, "why": translate_reason(approval.why)}
    if blocked := [gate for gate in gates if gate.kind == "gate" and gate.verdict == "BLOCK"]:
        return describe_block(blocked[0])
    if part.purpose is Purpose.ASK and part.subject:
        wording = _("The request needed the %(slot)s, which the customer had not given or declined.")
        return wording % {"slot": readable(part.subject)}
    if part.purpose is Purpose.REPORT:
        return _("It reports what a lookup found, and claims no action.")
    return describe_reason(part.reason)


def describe_block(gate: GateVerdict) -> str:
    condition = next((each for each in gate.conditions if each.code == gate.reason), None)
    if condition is None or not condition.saw:
        return describe_reason(gate.reason)
    saw = ", ".join(
        _("%(name)s was “%(value)s”") % {"name": readable(name.replace(".", " ")), "value": show(value)}
        for name, value in condition.saw.items()
    )
    wording = _("The playbook's rule “%(rule)s” stopped the request: %(saw)s.")
    return wording % {"rule": readable(gate.reason), "saw": saw}


def _success(context: PartContext, receipt: Source) -> str:
    assert context.attempt
    values = {"what": context.attempt.write.what, "name": receipt.by}
    if receipt.observation:
        done = _("The other system reported that the %(what)s succeeded, and its receipt is on record.")
    else:
        done = _("The other system gave no answer, but %(name)s found that the %(what)s had happened.")
    if approval := context.approval:
        names = ", ".join(vote.by.name for vote in approval.votes)
        consent = _("The customer had confirmed it, and %(names)s had approved it.") % {"names": names}
    else:
        consent = _("The customer had confirmed it, and it needed no approval.")
    return f"{done % values} {consent}"
