"""Turn an input into events and evidence. A customer's message is read and grounded here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

from turns.core.contracts import events as e
from turns.core.contracts.articles import ArticleQuery
from turns.core.contracts.extraction import Understanding
from turns.core.contracts.inputs import AgentCall, AgentDraft, Compensation, CustomerMessage, RetryStep
from turns.core.contracts.messages import RecentMessage
from turns.core.contracts.statuses import ControlMode
from turns.core.engine import control, input_events, unread
from turns.core.engine.agent.articles import query_of
from turns.core.engine.articles import article_query
from turns.core.engine.choices import read_choice
from turns.core.engine.context import MESSAGES_FOR_AGENTS
from turns.core.engine.message_events import events_for_message
from turns.core.engine.moves import InputEvents
from turns.core.grounding.evidence_check import check
from turns.core.readers.interface import RECENT_MESSAGES, ReaderContext
from turns.pipeline.input_run import InputRun
from turns.store.models import Pause


def apply_input(run: InputRun) -> None:
    arrival = run.stored.arrival
    run.add(input_events.expire_approvals(run.base, arrival))
    if run.base.control is ControlMode.PERSON and not run.base.unread:
        # Release 0.1.0 skipped such messages without recording that they were unread.
        skipped = run.repository.messages_between(run.base, run.base.last_message, run.stored.number)
        run.add(unread.defer(run.context.state, skipped))
    if isinstance(arrival.payload, AgentCall | AgentDraft):
        _prepare_for_agent(run)
    if isinstance(arrival.payload, AgentCall):
        _search(run, query_of(run.context, arrival.payload))
    if isinstance(arrival.payload, CustomerMessage):
        taken = _message_events(run, arrival.payload)
    else:
        taken = run.ports.events_for_input(run.context, arrival.payload)
    run.add(taken.events, taken.evidence)
    if isinstance(arrival.payload, Compensation | RetryStep):
        run.context = replace(run.context, observations=run.repository.observations_of(run.context.state))
    run.trace(refusal=taken.refusal, intake_events=len(run.events), understand_microseconds=run.watch.lap())


def _message_events(run: InputRun, message: CustomerMessage) -> InputEvents:
    number, is_new = run.stored.number, message.kind == "message"
    _hand_over_if_paused(run)
    state = run.context.state
    # A new message waits behind older ones, so that they are read in the order they were written.
    if state.control is ControlMode.PERSON or (is_new and state.unread):
        return InputEvents(unread.defer(state, [number] if is_new else []))
    _adopt_newer_playbook(run)
    taken = _understand(run, message)
    taken.events += [e.MarkRead(message=first, input=number) for first in state.unread[:1]]
    return taken


def _hand_over_if_paused(run: InputRun) -> None:
    if run.base.control is ControlMode.ASSISTANT and run.repository.is_switched_off(Pause.ASSISTANT):
        run.add(control.hand_over(run.context.state, run.context.playbook, "ASSISTANT_PAUSED"))


def _prepare_for_agent(run: InputRun) -> None:
    _hand_over_if_paused(run)
    _adopt_newer_playbook(run)
    load = partial(run.repository.customer_messages, run.base, run.stored.number, MESSAGES_FOR_AGENTS)
    run.context = replace(run.context, load_messages=cache(load))


def _adopt_newer_playbook(run: InputRun) -> None:
    old = run.context.playbook
    if run.base.requests or (newest := run.active_version) == run.base.playbook:
        return
    run.context = replace(run.context, playbook=run.repository.playbook_of(newest))
    run.trace(playbook=newest)
    run.add([input_events.adopt_playbook(newest, old, run.context.playbook)])


def _understand(run: InputRun, message: CustomerMessage) -> InputEvents:
    context = run.context
    if reading := read_choice(context, message):
        run.trace(extraction=reading[0], understanding=reading[1])
        return _events_after_search(run, reading[1], message, tuple)
    state = context.state
    number = state.unread[0] if message.kind == "reread" and state.unread else context.input
    load_recent = partial(run.repository.messages_before, state, number, RECENT_MESSAGES)
    given = ReaderContext(
        message.text, state, context.playbook, context.today, load_recent, run.ports.encoder
    )
    try:
        extraction = run.ports.read(given, run.seconds_left())
    finally:
        run.trace(recent_messages=given.recent_references)
    run.trace(extraction=extraction)
    understanding = check(extraction, given.message, context.input)
    run.trace(understanding=understanding)
    return _events_after_search(run, understanding, message, load_recent)


def _events_after_search(
    run: InputRun,
    understanding: Understanding,
    message: CustomerMessage,
    load_recent: Callable[[], Sequence[RecentMessage]],
) -> InputEvents:
    if run.ports.articles and (extraction := run.stages.extraction):
        _search(run, article_query(run.context, extraction, understanding, message, load_recent))
    return events_for_message(run.context, understanding, message)


def _search(run: InputRun, query: ArticleQuery | None) -> None:
    if query and run.ports.articles:
        found = run.ports.articles.search(run.context.playbook.name, query, run.seconds_left())
        run.trace(search=found)
        run.context = replace(run.context, search=found)
