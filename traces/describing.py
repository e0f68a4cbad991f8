"""Stored records as plain sentences, in the reader's language."""

import json
from typing import assert_never

from django.utils.translation import gettext as _

from traces.reasons import REASONS
from traces.terms import TERMS
from turns.contracts import actions as a
from turns.contracts import events as e
from turns.contracts import inputs as i
from turns.contracts.base import Value
from turns.contracts.evidence import Observation
from turns.contracts.vocabulary import AttemptStatus, ControlMode
from turns.playbook import steps
from turns.playbook.full_name import FIELDS as NAME_FIELDS
from turns.playbook.full_name import name_line
from turns.playbook.picks import picks_in, show_picks
from turns.stored_texts import retell


def readable(code: str) -> str:
    return code.replace("_", " ").lower()


def term(code: str) -> str:
    return str(TERMS.get(code, readable(code)))


def show(value: Value) -> str:
    if (picks := picks_in(value)) and all(
        {"id", "label"} <= set(pick) <= {"id", "label", "for"} for pick in picks
    ):
        return show_picks(value, "en")
    if isinstance(value, dict) and set(value) == set(NAME_FIELDS):
        return name_line({name: str(field) for name, field in value.items()})
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def describe_reason(code: str) -> str:
    return str(REASONS.get(code, f"{readable(code).capitalize()}." if code else ""))


def describe_event(event: e.Event) -> str:
    fields = {name: show(value) for name, value in event if isinstance(value, str)}
    fields |= {name: readable(fields[name]) for name in ("slot", "task", "permission") if name in fields}
    fields |= {name: term(fields[name]) for name in ("status", "phase", "lifecycle") if name in fields}
    fields |= {name: describe_reason(fields[name]) for name in ("reason", "stop") if name in fields}
    fields |= {"value": show(getattr(event, "value", None)), "step": str(getattr(event, "step", 0) + 1)}
    return _event_wording(event) % (fields | _nested_fields(event))


def _nested_fields(event: e.Event) -> dict[str, str]:  # noqa: C901 (one flat case an event)
    match event:
        case e.Describe():
            return {"words": event.description.words}
        case e.Offer():
            return {"count": str(sum(option.on_offer for menu in event.menus for option in menu.options))}
        case e.Identify():
            return {"slots": ", ".join(map(readable, event.customer.slots))}
        case e.Propose():
            return {"what": event.approval.write.what, "why": retell(event.approval.why)}
        case e.Intend():
            return {"what": event.attempt.write.what}
        case e.CastVote():
            return {"name": event.vote.by.name}
        case e.Amend() if event.amendment.vote:
            return {"name": event.amendment.vote.by.name}
        case e.Observe():
            return {"status": term(event.reading.status)}
        case e.Reopen():
            return {"scope": event.request.scope, "earlier": event.request.retries or ""}
        case e.Produce():
            return {"reason": describe_reason(event.output.problem or "")}
        case e.Look():
            return {"resource": event.look.resource}
        case e.Owe():
            return {"reason": describe_reason(event.part.reason)}
    return {}


def _event_wording(event: e.Event) -> str:  # noqa: C901 (one flat case an event)
    match event:
        case e.Inform():
            return _("The customer gave “%(value)s” for %(slot)s.")
        case e.Hold(value=None):
            return _("A request took the %(slot)s that had been kept.")
        case e.Hold():
            return _("“%(value)s” was kept as the %(slot)s until a request needs it.")
        case e.Decline():
            return _("The customer declined to give the %(slot)s.")
        case e.UseShorthand():
            return _("The customer referred to the %(slot)s without stating it.")
        case e.Describe():
            return _("The customer's words “%(words)s” were kept, to be held against the options.")
        case e.Offer(tried=None):
            return _("The options for %(slot)s were worked out: %(count)s on offer.")
        case e.Offer():
            return _("The customer's words were held against the options for %(slot)s.")
        case e.Identify():
            return _("The customer was found by %(slots)s, and the conversation is theirs alone.")
        case e.Repeat():
            return _("Step %(step)s looks up each entry of a list.")
        case e.Permit(granted=True):
            return _("The customer gave the permission “%(permission)s”.")
        case e.Permit():
            return _("The customer refused the permission “%(permission)s”.")
        case e.CorrectPermission(granted=None):
            return _("A supervisor cleared the permission “%(permission)s”.")
        case e.CorrectPermission(granted=True):
            return _("A supervisor set the permission “%(permission)s” to allowed.")
        case e.CorrectPermission():
            return _("A supervisor set the permission “%(permission)s” to forbidden.")
        case e.CorrectRequest(change="start"):
            return _("A supervisor started request %(scope)s as the one that was meant.")
        case e.CorrectRequest(change="close"):
            return _("A supervisor closed request %(scope)s as misread.")
        case e.CorrectRequest():
            return _("A supervisor withdrew the confirmation of request %(scope)s.")
        case e.Correct(declined=True):
            return _("A supervisor marked the %(slot)s as declined.")
        case e.Correct(value=None):
            return _("A supervisor cleared the %(slot)s.")
        case e.Correct():
            return _("A supervisor corrected the %(slot)s to “%(value)s”.")
        case e.Enter():
            return _("A member of staff entered “%(value)s” for %(slot)s.")
        case e.Vouch(value=None):
            return _("The %(slot)s that the customer had typed was dropped when they signed in.")
        case e.Vouch():
            return _("The channel vouched for “%(value)s” as the %(slot)s.")
        case e.RefuseValue():
            return _("“%(value)s” was refused for %(slot)s. %(reason)s")
        case e.Open(by=str()):
            return _("A member of staff opened request %(scope)s for the customer: %(task)s.")
        case e.Open():
            return _("Request %(scope)s was opened: %(task)s.")
        case e.Reopen():
            return _("Request %(scope)s was opened to try request %(earlier)s again.")
        case e.Produce() if event.output.problem is None:
            return _("The model wrote the output of step %(step)s.")
        case e.Produce() if event.output.values is not None:
            return _("Step %(step)s used its template. %(reason)s")
        case e.Produce():
            return _("Step %(step)s got no output. %(reason)s")
        case e.Resume():
            return _("Request %(scope)s was taken up again.")
        case e.Advance(stop=None):
            return _("Request %(scope)s moved to step %(step)s: %(phase)s.")
        case e.Advance():
            return _("Request %(scope)s stopped at step %(step)s. %(stop)s")
        case e.PassStep():
            return _("Request %(scope)s finished step %(step)s.")
        case e.Close():
            return _("Request %(scope)s ended as %(lifecycle)s. %(reason)s")
        case e.Observe():
            return _("The lookup of step %(step)s came back: %(status)s.")
        case e.Look():
            return _("Earlier writes to “%(resource)s” were counted.")
        case e.ScheduleRetry():
            return _("The lookup of step %(step)s was set to be tried again.")
        case e.CountRefusal():
            return _("A refused value was counted against request %(scope)s.")
        case e.Remind():
            return _("The customer is to hear how request %(scope)s stands.")
        case e.Confirm():
            return _("The customer confirmed the summary.")
        case e.Deny():
            return _("The customer said no to the summary.")
        case e.LapseConfirmation():
            return _("The customer's confirmation lapsed. %(reason)s")
        case e.Propose():
            return _("Approval was requested for the %(what)s. %(why)s")
        case e.CastVote():
            return _("%(name)s approved.") if event.vote.approve else _("%(name)s rejected it.")
        case e.EndApproval(reason="DECIDED"):
            return _("The approval ended as %(status)s.")
        case e.EndApproval():
            return _("The approval ended as %(status)s. %(reason)s")
        case e.Amend() if event.amendment.vote:
            return _("%(name)s lowered the amount, which counts as their approval once the customer agrees.")
        case e.Amend():
            return _("An approver edited the action, so it needs a fresh yes and someone else's approval.")
        case e.AskCustomer():
            return _("An approver asked the customer a question.")
        case e.Intend():
            return _("The intent to make the %(what)s was recorded.")
        case e.WithdrawIntent():
            return _("The write was withdrawn before it started. %(reason)s")
        case e.HoldUp():
            return _("The write had to wait. %(reason)s")
        case e.StartAttempt():
            return _("The write started.")
        case e.LoseTrack(needs_person=True):
            return _("The write's outcome is unknown, and a person must settle it.")
        case e.LoseTrack():
            return _("No answer came, so the write may or may not have happened.")
        case e.Settle(by_person=True):
            return _("A person settled the write as a %(status)s.")
        case e.Settle():
            return _("The write ended in %(status)s.")
        case e.Contradict():
            return _("A late answer, %(status)s, contradicted how a person had settled the write.")
        case e.Hear():
            return _("The customer's message was heard.")
        case e.Owe():
            return _("The customer is to be told. %(reason)s")
        case e.Tell():
            return _("The reply was committed.")
        case e.DropDraft():
            return _("The draft was dropped, because something newer was waiting.")
        case e.Withhold():
            return _("The reply was withheld, because no draft passed the validator.")
        case e.ChangeControl(mode=ControlMode.PERSON):
            return _("The conversation went to a person. %(reason)s")
        case e.ChangeControl():
            return _("The conversation went back to the assistant.")
        case e.AdoptPlaybook():
            return _("The conversation took up a version of its playbook.")
    assert_never(event)


def describe_input(payload: i.Payload) -> str:  # noqa: C901 (one flat case an input)
    who = {"name": by.name} if (by := getattr(payload, "by", None)) else {}
    match payload:
        case i.CustomerMessage():
            return _("The customer wrote")
        case i.Decision():
            return (_("%(name)s approved") if payload.approve else _("%(name)s rejected it")) % who
        case i.Correction():
            return _("%(name)s issued a correction") % who
        case i.Outcome():
            return _("The write's outcome came in")
        case i.Settlement(happened=True):
            return _("%(name)s found that the write had happened") % who
        case i.Settlement():
            return _("%(name)s found that the write had not happened") % who
        case i.Holdup():
            return _("A write could not start")
        case i.Restored():
            return _("The database was restored from a backup")
        case i.Wake():
            return _("A deadline or a retry fell due")
        case i.ControlChange(new_playbook=str()):
            return _("%(name)s handed it to a person, as its playbook was replaced") % who
        case i.ControlChange(kind="take_over"):
            return _("%(name)s took over") % who
        case i.ControlChange():
            return _("%(name)s handed back") % who
        case i.OperatorReply(approval=str()):
            return _("%(name)s asked the customer about an approval") % who
        case i.OperatorReply():
            return _("%(name)s replied") % who
        case i.Edit():
            return _("%(name)s edited the action") % who
        case i.Compensation():
            return _("%(name)s proposed to compensate an earlier write") % who
        case i.Retraction():
            return _("%(name)s asked for a correcting message") % who
        case i.StartTask():
            return _("%(name)s started a task for the customer") % who
        case i.RetryStep():
            return _("%(name)s had a step tried again") % who
        case i.Identification():
            return _("%(name)s vouched for the customer's identity") % {"name": payload.voucher}
        case i.CloseRequest():
            return _("%(name)s closed a request as handled elsewhere") % who
    assert_never(payload)


def describe_action(action: a.Action) -> str:
    match action:
        case a.Read():
            return _("Look up with %(tool)s.") % {"tool": action.tool}
        case a.Generate():
            return _("Have the model write %(name)s.") % {"name": action.name}
        case a.LookAtResource():
            return _("Count earlier writes to “%(resource)s”.") % {"resource": action.resource}
        case a.AwaitApproval():
            return _("Ask a person to approve %(tool)s.") % {"tool": action.tool}
        case a.StartWrite():
            return _("Write with %(tool)s.") % {"tool": action.tool}
        case a.Reply():
            return _("Reply.") if action.type == "reply" else _("Hand over to a person.")
        case a.Wait():
            return _("Wait.")
    assert_never(action)


def describe_call(observation: Observation) -> str:
    wording = {
        AttemptStatus.SUCCESS: _("%(tool)s answered with success."),
        AttemptStatus.FAILURE: _("%(tool)s answered with a failure."),
    }.get(observation.status, _("%(tool)s gave no answer that could be trusted."))
    how = {
        "resend": _("It was sent again with the same key."),
        "lookup": _("Its receipt was looked up by its key."),
    }.get(observation.via, "")
    return f"{how} {wording % {'tool': observation.tool}}".strip()


def describe_step(step: steps.Step) -> str:
    match step:
        case steps.Collect():
            names = ", ".join(" / ".join(map(readable, group)) for group in step.groups)
            return _("Collect %(names)s") % {"names": names}
        case steps.Lookup():
            return _("Look up with %(tool)s") % {"tool": step.read}
        case steps.Generate():
            return _("Generate %(name)s") % {"name": readable(step.result)}
        case steps.Gate():
            return _("Pass the gate %(codes)s") % {"codes": ", ".join(step.gate)}
        case steps.Confirm():
            return _("Get the customer's confirmation")
        case steps.Change():
            return _("Write with %(tool)s") % {"tool": step.write}
        case steps.Report():
            return _("Report what was found")
    assert_never(step)
