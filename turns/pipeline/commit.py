"""Build the commit for one input: apply it, decide, and render the reply."""

from dataclasses import replace

from turns.core.contracts import events as e
from turns.core.contracts.actions import Reply
from turns.core.contracts.agent import AGENT_METHOD
from turns.core.contracts.inputs import AgentDraft
from turns.core.contracts.statuses import ControlMode
from turns.core.contracts.trace import FINAL_RESULTS, Pass, ReplyStatus, Result, Sentence
from turns.core.engine import control, invariants
from turns.core.engine.agent.draft_context import evidence_to_load
from turns.core.engine.agent.drafts import MAX_VETOES
from turns.core.engine.agent.worked_out import worked_out
from turns.core.engine.reply import plan_reply
from turns.core.engine.withheld_reply import withhold
from turns.core.replies.message import compose
from turns.pipeline.agent_drafts import attempt_draft
from turns.pipeline.input_run import InputRun
from turns.pipeline.intake import apply_input
from turns.pipeline.passes import run_passes
from turns.pipeline.render_retries import render_attempts
from turns.store.commit import Commit

# Applied even when parked: they are never sent again, and the write would lock its resource forever.
_WRITE_RESULT_KINDS = ("outcome", "restored")


def process(run: InputRun) -> None:
    run.load_records()
    apply_input(run)
    if isinstance(draft := run.stored.arrival.payload, AgentDraft) and not run.stages.refusal:
        _validate_draft(run, draft)
        return
    action = run_passes(run)
    if isinstance(action, Reply) and not _render(run, action):
        run.trace(fate=ReplyStatus.WITHHELD)
        run.add(withhold(run.context, run.base, action.parts, run.stages.tries[-1]))
        _hand_over(run, "REPLY_VETOED")


def park(run: InputRun, error: str) -> None:
    """Consume the input without the processing that keeps failing, and hand over to staff."""
    run.trace(error=error)
    if run.stored.kind in _WRITE_RESULT_KINDS:
        apply_input(run)
    elif run.stored.kind in ("message", "reread"):
        # Leave it to staff, because rereading it would fail again.
        given_up = run.base.unread[:1] if run.stored.kind == "reread" else (run.stored.number,)
        run.add(e.MarkRead(message=number, input=run.stored.number) for number in given_up)
    # The input may have been a "stop", so revoke consent for every write that has not started.
    run.add(control.revoke_all_consent(run.context.state, "INPUT_PARKED"))
    if run.stored.kind == "hand_back" and run.base.control is ControlMode.PERSON:
        # Whoever handed it back has left, so staff and the help desk must hear that it is theirs again.
        run.add(control.take_over(run.context.state, "INPUT_PARKED"))
    _hand_over(run, "INPUT_PARKED")


def commit_of(run: InputRun, result: Result, superseded: bool = False) -> Commit:
    stages, events, text = run.stages, list(run.events), ""
    sentences: tuple[Sentence, ...] = ()
    if stages.spoken and result in FINAL_RESULTS and not superseded:
        reply, attempt = stages.spoken
        assert attempt.draft
        if violations := invariants.check_message(reply, attempt.validations):
            raise invariants.InvariantError(violations)
        if attempt.draft.method == AGENT_METHOD:
            values = tuple(worked_out(reply.parts, attempt.draft.passages, attempt.validations))
            events.append(e.SendDraft(input=run.stored.number, worked_out=values))
        else:
            events.append(e.SendReply(question=reply.question, standings=reply.standings))
        text, sentences = compose(attempt.draft, run.context.playbook.language)
        stages = stages.replace(fate=stages.fate or ReplyStatus.SENT)
    elif stages.spoken:
        events += [e.DropDraft()] if superseded else []
        stages = stages.replace(fate=ReplyStatus.DROPPED)
    return Commit(
        run.base,
        run.stored.turn,
        run.stored,
        result,
        stages,
        tuple(events),
        tuple(run.evidence),
        text,
        sentences,
    )


def _validate_draft(run: InputRun, draft: AgentDraft) -> None:
    assert run.base.agent
    seen = run.repository.observations_by_id(run.base.conversation, evidence_to_load(run.base.agent))
    context = replace(run.context, observations={**run.context.observations, **seen})
    reply, attempt = attempt_draft(draft.text, context, run.ports.validate)
    run.watch.lap()
    run.trace_pass(Pass(events=(len(run.events), len(run.events)), action=reply))
    run.trace(tries=(attempt,))
    if not attempt.passed:
        run.trace(fate=ReplyStatus.WITHHELD)
        run.add([e.VetoDraft()])
        if run.base.agent.vetoes + 1 >= MAX_VETOES:
            _hand_over(run, "REPLY_VETOED")


def _render(run: InputRun, reply: Reply) -> bool:
    for attempt in render_attempts(
        reply, len(run.stages.passes) - 1, run.context, run.ports, run.seconds_left
    ):
        run.trace(tries=(*run.stages.tries, attempt))
    run.watch.lap()
    return run.stages.tries[-1].passed


def _hand_over(run: InputRun, reason: str) -> None:
    """Hand over without running the policy, and tell the customer if that notice passes validation."""
    first = len(run.events)
    run.add(control.hand_over(run.context.state, run.context.playbook, reason))
    action = plan_reply(run.context, [])
    run.trace_pass(Pass(events=(first, len(run.events)), action=action))
    if isinstance(action, Reply) and not _render(run, action):
        run.add([e.WithholdReply()])
