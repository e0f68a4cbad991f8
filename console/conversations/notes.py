"""Transcript notes for events between messages: decisions, corrections, writes and hand-overs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from approvals.display import shown
from console.conversations.labels import task_label
from traces.descriptions import describe_event, describe_input, describe_reason, show
from turns.core.contracts import events as e
from turns.core.contracts import inputs as i
from turns.core.contracts.statuses import ApprovalStatus, AttemptStatus, ControlMode
from turns.store.models import Version
from turns.store.playbooks import playbook_of
from turns.translation import translate_reason


@dataclass(frozen=True)
class Note:
    text: str
    tone: str = "neutral"
    url: str = ""
    aside: str = ""  # a comment or reason, shown under the text


def notes_of(  # noqa: C901 (one flat case an event)
    payload: i.Payload, version: Version, writes: Mapping[str, str], *, refused: bool
) -> Iterator[Note]:
    """`writes` maps each approval id and attempt key to a description of its write."""
    if not refused:
        yield from _input_notes(payload, version)
    for event in version.events:
        match event:
            case e.AskCustomer() if isinstance(payload, i.OperatorReply) and payload.approval:
                text = _("%(name)s asked this before deciding: %(what)s")
                url = reverse("approvals:detail", args=[payload.approval])
                yield Note(text % {"name": payload.by.name, "what": writes[payload.approval]}, "info", url)
            case e.BlockCall():
                title = (
                    _("The call failed")
                    if event.failed
                    else _("Blocked: %(code)s") % {"code": event.reasons[0].code}
                )
                why = " ".join(translate_reason(reason.text) for reason in event.reasons)
                yield Note(title, "warn" if event.failed else "bad", _turn_url(version), why)
            case e.VetoDraft() if isinstance(payload, i.AgentDraft):
                yield Note(describe_event(event), "bad", _turn_url(version), payload.text)
            case e.JoinCall() | e.HoldForMessage():
                yield Note(describe_event(event))
            case e.ChangeControl():
                yield _control(event, payload)
            case e.Propose() | e.CastVote() | e.EndApproval():
                yield from _approval(event, payload, writes)
            case e.Settle() | e.MarkOutcomeUnknown() | e.DelayAttempt() | e.Contradict():
                yield _write(event, payload, writes.get(event.key, _("a write")))
            case e.WithdrawIntent():
                why = describe_reason(event.reason)
                yield Note(_("A write was cancelled before it started. %(why)s") % {"why": why})


def _turn_url(version: Version) -> str:
    return reverse("traces:turn", args=[version.turn])


def _input_notes(payload: i.Payload, version: Version) -> Iterator[Note]:
    match payload:
        case i.CustomerMessage(kind="reread"):
            yield Note(describe_input(payload), "info", _turn_url(version), payload.text)
        case i.Correction():
            yield _correction(payload, version)
        case i.Compensation() | i.Retraction() | i.RetryStep() | i.WithdrawVote():
            yield Note(describe_input(payload), "info", _turn_url(version))
        case i.AgentCall():
            given = "; ".join(f"{name}: {show(value)}" for name, value in payload.arguments.items())
            yield Note(describe_input(payload), aside=given)
        case i.StartTask() | i.Edit() | i.CloseRequest():
            yield from _operator_action_notes(payload, version)


def _operator_action_notes(
    payload: i.StartTask | i.Edit | i.CloseRequest, version: Version
) -> Iterator[Note]:
    playbook, words = playbook_of(version.state.playbook), {"name": payload.by.name}
    values = "; ".join(
        f"{playbook.label_of(event.slot)} {shown(playbook, event.slot, event.value)}"
        for event in version.events
        if isinstance(event, e.Enter)
    )
    match payload:
        case i.StartTask():
            words["task"] = task_label(playbook, payload.task)
            yield Note(_("%(name)s started a task: %(task)s") % words, "info", aside=values)
        case i.Edit():
            words["values"], url = values, reverse("approvals:detail", args=[payload.approval])
            yield Note(_("%(name)s changed it to: %(values)s") % words, "info", url, payload.comment)
        case i.CloseRequest():
            words["scope"] = payload.scope
            text = _("%(name)s closed request %(scope)s as handled elsewhere") % words
            yield Note(text, "info", aside=payload.note)


def _correction(correction: i.Correction, version: Version) -> Note:
    playbook = playbook_of(version.state.playbook)
    changes = [
        (_("cleared %(slot)s") if event.value is None else _("set %(slot)s to %(value)s"))
        % {"slot": playbook.label_of(event.slot), "value": shown(playbook, event.slot, event.value)}
        if isinstance(event, e.Correct) and not event.declined
        else describe_event(event)
        for event in version.events
        if event.type == "correct"
    ]
    text = _("Correction by %(name)s: %(changes)s") % {
        "name": correction.by.name,
        "changes": "; ".join(dict.fromkeys(changes)),
    }
    url = reverse("conversations:version", args=[version.conversation_id, version.number])
    return Note(text, "info", url, correction.reason)


def _control(event: e.ChangeControl, payload: i.Payload) -> Note:
    if event.reason == "TAKEN_OVER" and isinstance(payload, i.ControlChange):
        return Note(_("%(name)s took over") % {"name": payload.by.name}, "info")
    if event.mode is ControlMode.ASSISTANT and (by := getattr(payload, "by", None)):
        return Note(_("%(name)s handed back to the assistant") % {"name": by.name}, "info")
    return Note(_("Handed over to a person. %(why)s") % {"why": describe_reason(event.reason)}, "warn")


def _approval(
    event: e.Propose | e.CastVote | e.EndApproval, payload: i.Payload, writes: Mapping[str, str]
) -> Iterator[Note]:
    approval = event.approval.id if isinstance(event, e.Propose) else event.approval
    url, words = reverse("approvals:detail", args=[approval]), {"what": writes[approval]}
    match event:
        case e.Propose():
            yield Note(
                _("Approval requested: %(what)s") % words, "warn", url, translate_reason(event.approval.why)
            )
        case e.CastVote():
            words["name"] = event.vote.by.name
            comment = payload.comment if isinstance(payload, i.Decision) else ""
            if event.vote.approve:
                yield Note(_("%(name)s approved: %(what)s") % words, "ok", url, comment)
            else:
                yield Note(_("%(name)s rejected: %(what)s") % words, "bad", url, comment)
        case e.EndApproval(status=ApprovalStatus.EXPIRED):
            yield Note(_("Nobody decided in time: %(what)s") % words, "warn", url)
        case e.EndApproval(status=ApprovalStatus.SUPERSEDED):
            yield Note(
                _("Approval superseded: %(what)s") % words, url=url, aside=describe_reason(event.reason)
            )


def _write(
    event: e.Settle | e.MarkOutcomeUnknown | e.DelayAttempt | e.Contradict, payload: i.Payload, what: str
) -> Note:
    words = {"what": what}
    match event:
        case e.Settle() if isinstance(payload, i.Settlement):
            found = _("%(name)s found that it happened: %(what)s")
            text = found if payload.happened else _("%(name)s found that it did not happen: %(what)s")
            return Note(text % {"name": payload.by.name, **words}, "info", aside=payload.grounds)
        case e.Settle(status=AttemptStatus.SUCCESS):
            return Note(_("Done, with a receipt: %(what)s") % words, "ok")
        case e.Settle():
            error = payload.observation.error if isinstance(payload, i.WriteOutcome) else None
            return Note(_("Failed: %(what)s") % words, "bad", aside=translate_reason(error or ""))
        case e.MarkOutcomeUnknown(needs_person=True):
            return Note(_("Outcome unknown, and a person must check: %(what)s") % words, "warn")
        case e.MarkOutcomeUnknown():
            return Note(_("Outcome unknown, still checking: %(what)s") % words, "warn")
        case e.DelayAttempt():
            return Note(_("Waiting to start: %(what)s") % words, "warn", aside=describe_reason(event.reason))
        case e.Contradict():
            return Note(_("A late answer contradicts the settled outcome: %(what)s") % words, "bad")
