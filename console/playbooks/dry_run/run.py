"""Applies one tester action to a dry run."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import assert_never

from django.utils.translation import gettext as _

from console.playbooks.dry_run.actions import (
    Action,
    BlockedAction,
    DryRunState,
    Note,
    Press,
    Say,
    SignIn,
    SimulatedOutcome,
    Vote,
    Wait,
)
from console.playbooks.dry_run.lookups import DryRunTools
from traces.descriptions import describe_input, describe_reason
from turns.core.contracts.evidence import Generated, Observation, Observed
from turns.core.contracts.inputs import CustomerMessage, Identification, WriteOutcome
from turns.core.contracts.statuses import AttemptStatus
from turns.core.contracts.trace import Stages
from turns.core.playbook.model import Playbook
from turns.pipeline.dry_run.conversation import DryRun, NothingPendingError
from turns.pipeline.ports import Ports
from turns.store.commit import Commit
from turns.translation import translate_reason


class LookupPendingError(Exception):
    pass


def apply_action(
    dry_run: DryRunState, action: Action, playbook: Playbook, ports: Ports, real: frozenset[str]
) -> tuple[DryRunState, set[str]]:
    """Return the new state, and the tools that were really called."""
    if blocked := dry_run.blocked:
        dry_run, action = _answered(dry_run, blocked, action), blocked.action
    elif isinstance(action, SimulatedOutcome) and action.status is AttemptStatus.SUCCESS:
        dry_run = dry_run.replace(answers={})  # the write may have changed the lookups' results
    tools = DryRunTools(ports.tools, real, dry_run.answers)
    runner = DryRun(playbook, replace(ports, tools=tools), dry_run.memory)
    commits = _apply(action, runner)
    if tools.unanswered:
        return dry_run.replace(blocked=BlockedAction(action=action, lookup=tools.unanswered)), tools.called
    notes = (*dry_run.notes, *dict.fromkeys(note for commit in commits for note in _notes(commit, real)))
    # Keep successful lookups. Failed ones are asked again, because a retry may succeed.
    found = {key: each for key, each in dry_run.answers.items() if each.status is AttemptStatus.SUCCESS}
    return dry_run.replace(memory=runner.memory, notes=notes, blocked=None, answers=found), tools.called


def _answered(dry_run: DryRunState, blocked: BlockedAction, answer: Action) -> DryRunState:
    if not isinstance(answer, SimulatedOutcome) or answer.key != blocked.lookup.key:
        raise LookupPendingError
    tool, is_found = blocked.lookup.tool, answer.status is AttemptStatus.SUCCESS
    observation = Observation(
        tool=tool,
        arguments=blocked.lookup.arguments,
        status=answer.status,
        result=answer.result,
        error=None if is_found else "simulated",
    )
    return dry_run.replace(
        answers=dry_run.answers | {answer.key: observation},
        last_results=dry_run.last_results | ({tool: answer.result} if is_found else {}),
    )


def _apply(action: Action, runner: DryRun) -> list[Commit]:
    match action:
        case Say():
            return [runner.say(action.text)]
        case Press():
            return [runner.press(action.choice)]
        case SignIn():
            return [runner.take(Identification(values=action.values, voucher="dry run"))]
        case Vote():
            return [runner.decide(action.approve, action.approval)]
        case SimulatedOutcome():
            return [runner.fake_outcome(action.status, action.result, action.key)]
        case Wait():
            retries = [request.retry_at for request in runner.state.requests if request.retry_at]
            due = min(retries or [approval.expires_at for approval in runner.approvals], default=None)
            if due is None:
                raise NothingPendingError
            return runner.wait(max(due - runner.now, timedelta()))
    assert_never(action)


def _notes(commit: Commit, real: frozenset[str]) -> Iterator[Note]:
    """Notes that explain a reply, because a dry run has no trace page."""
    assert commit.input
    payload, stages = commit.input.arrival.payload, commit.stages
    note = partial(Note, input=commit.input.number)
    if not isinstance(payload, CustomerMessage | WriteOutcome):
        yield note(text=describe_input(payload))
    if stages.refusal:
        yield note(text=translate_reason(stages.refusal.why), tone="warn")
    for seen in (item.observation for item in commit.evidence if isinstance(item, Observed)):
        tone = "neutral" if seen.status is AttemptStatus.SUCCESS else "warn"
        yield note(text=_call(seen, seen.tool in real), tone=tone)
    for verdict in (verdict for each in stages.passes for verdict in each.verdicts):
        if verdict.kind == "gate" and verdict.blockers:
            yield note(text=_("Blocked by %(codes)s") % {"codes": ", ".join(verdict.blockers)}, tone="warn")
    yield from (note(text=doubt, tone="warn") for doubt in _warnings(commit))
    yield from (note(text=fault, tone="bad") for fault in _faults(stages))


def _warnings(commit: Commit) -> Iterator[str]:
    """Template fallbacks and non-blocking judge objections, which would otherwise not be visible."""
    for made in (item for item in commit.evidence if isinstance(item, Generated)):
        if made.problem:
            yield f"{made.name}: {describe_reason(made.problem)}"
    for judgement in (each.judgement for each in commit.stages.judged):
        if judgement.serves_goal is False:
            yield _("The judge objects: %(why)s") % {"why": judgement.why}


def _faults(stages: Stages) -> Iterator[str]:
    for each in stages.passes:
        conditions = (condition for verdict in each.verdicts for condition in verdict.conditions)
        yield from (f"{condition.code}: {condition.error}" for condition in conditions if condition.error)
        yield from (translate_reason(fault.why) for fault in each.faults)
    for validation in (validation for attempt in stages.tries for validation in attempt.validations):
        for finding in validation.findings:
            yield _("Vetoed: “%(quote)s”. %(why)s") % {
                "quote": finding.quote,
                "why": translate_reason(finding.why),
            }
    if stages.error:
        yield translate_reason(stages.error)


def _call(seen: Observation, is_real: bool) -> str:
    outcome = {AttemptStatus.SUCCESS: _("success"), AttemptStatus.FAILURE: _("failure")}
    said = {"tool": seen.tool, "outcome": outcome.get(seen.status, _("no answer"))}
    if not is_real:
        return _("Simulated %(tool)s: %(outcome)s") % said
    return _("Real lookup %(tool)s: %(outcome)s") % said + (
        f" ({translate_reason(seen.error)})" if seen.error else ""
    )
