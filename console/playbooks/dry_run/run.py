"""Takes a trial one act further."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import assert_never

from django.utils.translation import gettext as _

from console.playbooks.dry_run.actions import Act, Held, Note, Pretend, Say, SignIn, Trial, Vote, Wait
from console.playbooks.dry_run.lookups import TrialTools
from traces.descriptions import describe_input, describe_reason
from turns.core.contracts.evidence import Generated, Observation, Observed
from turns.core.contracts.inputs import CustomerMessage, Identification, WriteOutcome
from turns.core.contracts.statuses import AttemptStatus
from turns.core.contracts.trace import Stages
from turns.core.playbook.model import Playbook
from turns.pipeline.dry_run.conversation import DryRun, NothingWaitsError
from turns.pipeline.ports import Ports
from turns.store.commit import Commit
from turns.translation import translate_reason


class LookupWaitsError(Exception):
    pass


def play(
    trial: Trial, act: Act, playbook: Playbook, ports: Ports, real: frozenset[str]
) -> tuple[Trial, set[str]]:
    """The trial afterwards, and the tools that were really called."""
    if held := trial.held:
        trial, act = _answered(trial, held, act), held.act
    elif isinstance(act, Pretend) and act.status is AttemptStatus.SUCCESS:
        trial = trial.replace(answers={})  # the write has changed what they said
    tools = TrialTools(ports.tools, real, trial.answers)
    rehearsal = DryRun(playbook, replace(ports, tools=tools), trial.memory)
    commits = _carry_out(act, rehearsal)
    if tools.unanswered:
        return trial.replace(held=Held(act=act, asked=tools.unanswered)), tools.called
    notes = (*trial.notes, *dict.fromkeys(note for commit in commits for note in _notes(commit, real)))
    # What was found is not asked again. A lookup that failed is, since it may go better next time.
    found = {key: each for key, each in trial.answers.items() if each.status is AttemptStatus.SUCCESS}
    return trial.replace(memory=rehearsal.memory, notes=notes, held=None, answers=found), tools.called


def _answered(trial: Trial, held: Held, answer: Act) -> Trial:
    if not isinstance(answer, Pretend) or answer.key != held.asked.key:
        raise LookupWaitsError
    tool, is_found = held.asked.tool, answer.status is AttemptStatus.SUCCESS
    observation = Observation(
        tool=tool,
        arguments=held.asked.arguments,
        status=answer.status,
        result=answer.result,
        error=None if is_found else "pretended",
    )
    return trial.replace(
        answers=trial.answers | {answer.key: observation},
        last_results=trial.last_results | ({tool: answer.result} if is_found else {}),
    )


def _carry_out(act: Act, rehearsal: DryRun) -> list[Commit]:
    match act:
        case Say():
            return [rehearsal.say(act.text)]
        case SignIn():
            return [rehearsal.take(Identification(values=act.values, voucher="trial"))]
        case Vote():
            return [rehearsal.decide(act.approve, act.approval)]
        case Pretend():
            return [rehearsal.pretend(act.status, act.result, act.key)]
        case Wait():
            retries = [request.retry_at for request in rehearsal.state.requests if request.retry_at]
            due = min(retries or [approval.expires_at for approval in rehearsal.approvals], default=None)
            if due is None:
                raise NothingWaitsError
            return rehearsal.wait(max(due - rehearsal.now, timedelta()))
    assert_never(act)


def _notes(commit: Commit, real: frozenset[str]) -> Iterator[Note]:
    """A trial has no trace to open, so what decided a reply is told beside it."""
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
    yield from (note(text=doubt, tone="warn") for doubt in _doubts(commit))
    yield from (note(text=fault, tone="bad") for fault in _faults(stages))


def _doubts(commit: Commit) -> Iterator[str]:
    """A template that stood in, or an objection that blocked nothing, would otherwise pass unseen."""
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
        return _("Pretended %(tool)s: %(outcome)s") % said
    return _("Really looked up %(tool)s: %(outcome)s") % said + (
        f" ({translate_reason(seen.error)})" if seen.error else ""
    )
