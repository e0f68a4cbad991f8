"""Whether a turn acted and whether it replied, and why or why not."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from traces.descriptions import describe_event, describe_reason, readable
from traces.turn.queries import TurnRecords
from traces.turn.report import AnswerLine, InputReport, Run, Stage, TurnAnswer, WriteReport
from turns.core.contracts import events as e
from turns.core.contracts.actions import StartWrite, Wait
from turns.core.contracts.replies import Purpose
from turns.core.contracts.state import State
from turns.core.contracts.statuses import ApprovalStatus, ControlMode, Lifecycle
from turns.core.contracts.trace import FINAL_RESULTS, ReplyStatus, Result
from turns.translation import translate_reason

_STOPPED = ("vetoed", "crashed")
# Reasons of a reply's parts which, like a refusal, tell the customer why their message led nowhere.
_OBSTACLES = (
    "NOT_UNDERSTOOD",
    "SIGNED_IN",
    "TOO_MANY_REQUESTS",
    "TOO_LATE_TO_CHANGE",
    "CHOICE_EXPIRED",
    "UNREACHABLE",
    "CODE_SENT",
    "CODE_WRONG",
    "CODE_EXPIRED",
    "ASK_CODE",
)


def why_action(
    records: TurnRecords, entries: tuple[InputReport, ...], calls: tuple[WriteReport, ...]
) -> TurnAnswer:
    runs = _committed_runs(entries)
    committed = (event for trace in records.tries if trace.version for event in records.events_of(trace))
    started = {event.key for event in committed if isinstance(event, e.StartAttempt)}
    lines = [AnswerLine(says=_outcome(call), anchor=f"call-{call.key}") for call in calls]
    if started:
        actions = (each.action for run in runs for each in run.stored.passes)
        writes = (action for action in actions if isinstance(action, StartWrite) and action.key in started)
        reasons = [AnswerLine(says=describe_reason(write.reason)) for write in writes]
        return TurnAnswer(question=_("Why did it act?"), happened=True, lines=_unique([*reasons, *lines]))
    if any(call.status not in ("pending", "withdrawn") for call in calls):
        lines.insert(
            0, AnswerLine(says=_("This turn only followed up a write that another turn had started."))
        )
    lines += _unprocessed_inputs(entries)
    for run in runs:
        stops = list(_stop_reasons(records, run))
        lines += [*_reader_fallback(run), *stops, *_obstacles_told(run, is_explained=bool(stops))]
    if runs and (version := records.versions.get(runs[-1].version or runs[-1].base_version)):
        lines += _wait_reasons(version.state, runs[-1])
    nothing = AnswerLine(says=_("Nothing in this turn called for a change in another system."))
    return TurnAnswer(question=_("Why didn't it act?"), happened=False, lines=_unique(lines or [nothing]))


def why_reply(records: TurnRecords, entries: tuple[InputReport, ...]) -> TurnAnswer:
    runs, lines = _committed_runs(entries), list[AnswerLine]()
    replied = any(message.role == "assistant" for message in records.messages)
    for run in runs:
        stored = run.stored
        lines += _reader_fallback(run)
        if stored.spoken:
            parts = stored.spoken[0].parts
            leading = [part for part in parts if part.purpose not in (Purpose.OFFER, Purpose.ACKNOWLEDGE)]
            lines += [AnswerLine(says=_describe_part(part.purpose, part.reason)) for part in leading or parts]
        if failed := [each for each in run.stages if each.name == "word" and each.status in _STOPPED]:
            says = ngettext("%(count)d draft was stopped.", "%(count)d drafts were stopped.", len(failed))
            lines.append(
                AnswerLine(says=f"{says % {'count': len(failed)}} {failed[0].says}", anchor=failed[0].anchor)
            )
        if stored.fate is ReplyStatus.DROPPED:
            says = _(
                "The draft was dropped, because something newer was waiting. The next reply will cover it."
            )
            lines.append(AnswerLine(says=says, anchor=run.stages[-1].anchor))
    if replied:
        return TurnAnswer(question=_("Why this reply?"), happened=True, lines=_unique(lines))
    if runs and isinstance(last := runs[-1].stored.last_action, Wait):
        lines.append(
            AnswerLine(says=describe_reason(last.reason), anchor=_last_stage(runs[-1], "decide").anchor)
        )
    return TurnAnswer(
        question=_("Why no reply?"), happened=False, lines=_unique([*lines, *_unprocessed_inputs(entries)])
    )


def _describe_part(purpose: Purpose, reason: str) -> str:
    if purpose is Purpose.REFUSAL:
        return _("The request could not go on. %(reason)s") % {"reason": describe_reason(reason)}
    return describe_reason(reason)


def _committed_runs(entries: tuple[InputReport, ...]) -> list[Run]:
    return [run for entry in entries for run in entry.runs if run.result in FINAL_RESULTS]


def _unique(lines: list[AnswerLine]) -> tuple[AnswerLine, ...]:
    return tuple({line.says: line for line in lines}.values())


def _last_stage(run: Run, name: str) -> Stage:
    return [stage for stage in run.stages if stage.name == name][-1]


def _outcome(call: WriteReport) -> str:
    wording = {
        "success": _("The %(what)s succeeded."),
        "failure": _("The %(what)s failed."),
        "unknown": _("The %(what)s was sent, and its outcome is unknown."),
        "pending": _("The %(what)s has no outcome yet."),
        "withdrawn": _("The %(what)s was withdrawn before it started."),
    }[call.status]
    last = call.moments[-1].says if call.status in ("pending", "withdrawn") else ""
    return f"{wording % {'what': call.what}} {last}".strip()


def _unprocessed_inputs(entries: tuple[InputReport, ...]) -> Iterator[AnswerLine]:
    for entry in entries:
        crashes = [stage for run in entry.runs if run.result == Result.CRASHED for stage in run.stages]
        crash = next((stage for stage in crashes if stage.status == "crashed"), None)
        if crash and all(run.result != Result.COMMITTED for run in entry.runs):
            says = _("Warrant crashed at the stage “%(stage)s”.") % {"stage": crash.title}
            yield AnswerLine(says=says, anchor=crash.anchor)
        if entry.waiting:
            says = _("The input is stored, and is waiting to be processed.")
            yield AnswerLine(says=says, anchor=f"input-{entry.number}")


def _stop_reasons(records: TurnRecords, run: Run) -> Iterator[AnswerLine]:
    blocked = [s for s in run.stages if s.status == "blocked" and s.name in ("intake", "decide", "start")]
    # A wait for approval is described from the state, which has the action and the vote count.
    blocked = [s for s in blocked if getattr(s.detail.get("action"), "type", "") != "await_approval"]
    yield from (AnswerLine(says=stage.says, anchor=stage.anchor) for stage in blocked)
    version = records.versions.get(run.version) if run.version else None
    for event in version.events if version else ():
        ended = isinstance(event, e.Close) and event.lifecycle not in (Lifecycle.COMPLETED, Lifecycle.REFUSED)
        handed = isinstance(event, e.ChangeControl) and event.mode is ControlMode.PERSON
        if ended or handed or isinstance(event, e.Deny | e.CancelConfirmation):
            yield AnswerLine(says=describe_event(event), anchor=run.stages[-1].anchor)
    for stage in run.stages:
        if stage.name == "evidence" and stage.status == "blocked":
            says = _("Part of the message could not be taken as evidence.")
            yield AnswerLine(says=says, anchor=stage.anchor)


def _reader_fallback(run: Run) -> Iterator[AnswerLine]:
    if (extraction := run.stored.extraction) and extraction.fallback:
        says = _("The model could not read the message, so the default reader did: %(why)s")
        yield AnswerLine(
            says=says % {"why": translate_reason(extraction.fallback)},
            anchor=_last_stage(run, "understand").anchor,
        )


def _obstacles_told(run: Run, is_explained: bool) -> Iterator[AnswerLine]:
    """Refusals and the like that no stage shows as blocked, such as that of a second identity."""
    for part in run.stored.planned_parts:
        is_new_refusal = part.purpose is Purpose.REFUSAL and not (is_explained and part.scope)
        if is_new_refusal or part.reason in _OBSTACLES:
            yield AnswerLine(says=describe_reason(part.reason), anchor=_last_stage(run, "decide").anchor)


def _wait_reasons(state: State, run: Run) -> Iterator[AnswerLine]:
    if not run.stored.passes:
        return
    anchor = _last_stage(run, "decide").anchor
    for request in state.requests:
        if (approval := request.approval) and approval.status is ApprovalStatus.PENDING:
            says = _("The %(what)s was waiting for approval, with %(given)d of %(needed)d given. %(why)s")
            counts = {"given": len(approval.votes), "needed": approval.needed}
            asked = [s.anchor for s in run.stages if s.name == "decide" and s.status == "blocked"]
            yield AnswerLine(
                says=says % {"what": approval.write.what, "why": translate_reason(approval.why), **counts},
                anchor=(asked or [anchor])[-1],
            )
    if isinstance(last := run.stored.last_action, Wait) and last.reason == "PERSON_IN_CONTROL":
        yield AnswerLine(says=describe_reason(last.reason), anchor=anchor)
    for part in run.stored.planned_parts:
        if part.purpose is Purpose.ASK and part.subject:
            says = _("The request still needed the %(slot)s.") % {"slot": readable(part.subject)}
            yield AnswerLine(says=says, anchor=anchor)
        elif part.purpose is Purpose.CONFIRM or part.reason == "CANNOT_CONTINUE":
            yield AnswerLine(says=describe_reason(part.reason), anchor=anchor)
