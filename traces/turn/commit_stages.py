"""The stages that saved a version: an input's commit, and the start of a write."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from traces.descriptions import describe_event, describe_reason, describe_step, readable
from traces.state_diff import diff
from traces.turn.queries import TurnRecords
from traces.turn.report import Stage, StageStatus
from turns.core.contracts import events as e
from turns.core.contracts.trace import ReplyStatus, Result
from turns.store.models import Trace

_STOP_EVENTS = e.WithdrawIntent | e.EndApproval | e.CancelConfirmation | e.ChangeControl


def commit_stage(records: TurnRecords, trace: Trace) -> Stage:
    stored, title = trace.stages, _("Commit")
    if trace.result == Result.CONFLICT:
        says = _("Another commit came first, so nothing of this try was kept.")
        return Stage(name="commit", title=title, status="conflict", says=says, detail={"error": stored.error})
    says = _("Version %(number)d was saved.") % {"number": trace.version} if trace.version else ""
    says = says or _("The state did not change.")
    status: StageStatus = "ran"
    if stored.fate is ReplyStatus.DROPPED:
        status, says = "blocked", f"{says} {describe_event(e.DropDraft())}"
    elif trace.result == Result.PARKED:
        status, says = "blocked", f"{says} {describe_reason('INPUT_PARKED')}"
    return Stage(
        name="commit",
        title=title,
        status=status,
        says=says,
        detail={**_changes(records, trace), "error": stored.error, "plans": list(_plans(records, trace))},
    )


def _changes(records: TurnRecords, trace: Trace) -> dict[str, Any]:
    base, after = records.versions.get(trace.base_version), records.state_after(trace)
    return {
        "events": records.events_of(trace),
        "differences": diff(base.state, after) if base and after else None,
    }


def _plans(records: TurnRecords, trace: Trace) -> Iterator[dict[str, Any]]:
    after, playbook = records.state_after(trace), records.playbooks.get(trace.stages.playbook)
    scopes = [event.scope for event in records.events_of(trace) if isinstance(event, e.Close)]
    for scope in [*scopes, *(request.scope for request in (after.requests if after else ()))]:
        request = records.request(scope, trace.version or trace.base_version)
        if request is None or playbook is None:
            continue
        steps = zip(playbook.playbook.plans[request.task], request.steps, strict=True)
        yield {
            "scope": scope,
            "task": readable(request.task),
            "standing": request.phase if request.lifecycle == "open" else request.lifecycle,
            "steps": [
                {
                    "says": describe_step(step),
                    "when": step.when,
                    "status": status,
                    "stop": request.stop.reason if request.stop and request.stop.step == index else None,
                }
                for index, (step, status) in enumerate(steps)
            ],
        }


def start_stage(records: TurnRecords, trace: Trace) -> Stage:
    if trace.result == Result.PARKED:
        return _stopped_start(records, trace)
    says = _("The confirmation was still valid and nothing blocked the write, so it was started.")
    return Stage(name="start", title=_("Start"), status="ran", says=says, detail=_changes(records, trace))


def _stopped_start(records: TurnRecords, trace: Trace) -> Stage:
    reasons = (event.reason for event in records.events_of(trace) if isinstance(event, _STOP_EVENTS))
    says = " ".join(map(describe_reason, dict.fromkeys(reasons)))
    detail = {**_changes(records, trace), "error": trace.stages.error}
    return Stage(name="start", title=_("Start"), status="blocked", says=says, detail=detail)
