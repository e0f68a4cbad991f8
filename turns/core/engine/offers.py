"""Questions whose choices are ways to go on: "did you mean", another task, or a person."""

from collections.abc import Sequence

from turns.core.contracts import events as e
from turns.core.contracts.base import Value
from turns.core.contracts.choices import Choice
from turns.core.contracts.extraction import Signal, SignalKind, TopicScore
from turns.core.contracts.replies import Part
from turns.core.contracts.state import Question, Request
from turns.core.engine.choices import capitalised, labelled, listing, signals_of
from turns.core.engine.context import TurnContext
from turns.core.engine.descriptions import record_picks, says_more
from turns.core.engine.facts import playbook_fact
from turns.core.engine.parts import phrase, task_fact
from turns.core.playbook.model import Playbook

DID_YOU_MEAN = "DID_YOU_MEAN"
PERSON = "person"  # the subject of the offer that follows a rejection
MAX_TOPICS = 3
MAX_TASKS_LISTED = 8


def did_you_mean(playbook: Playbook, candidates: Sequence[TopicScore], words: str, misses: int) -> Part:
    """`words` are kept with each task, so that a press need not be followed by the same words again."""
    choices = _topics(playbook, candidates, words)
    choices.append(labelled(playbook, "choice_other", SignalKind.DENY))
    return listing(phrase(playbook, "did_you_mean"), [*choices, *([_person(playbook)] if misses > 1 else [])])


def in_place_of_article(playbook: Playbook, topics: Sequence[TopicScore], words: str) -> Part:
    """The question may have been a request, so what the playbook has for it stays one press away."""
    choices = [*_topics(playbook, topics, words), labelled(playbook, "choice_no", SignalKind.DENY)]
    return listing(phrase(playbook, "offer_instead"), choices)


def all_tasks(playbook: Playbook) -> Part:
    tasks = [_task(playbook, name) for name in playbook.offered_tasks][:MAX_TASKS_LISTED]
    return listing(phrase(playbook, "choose_or_rephrase"), [*tasks, _person(playbook)])


def offer_or_switch(
    context: TurnContext, request: Request, notice: Part, labels: dict[str, str]
) -> list[e.Event]:
    """A sole other task that collects the very same things is what was meant, so it starts at once."""
    playbook, state, task = context.playbook, context.state, next(iter(labels))
    is_alike = {*labels} == {task} != {request.task} and playbook.task_slots[task] == playbook.task_slots[
        request.task
    ]
    # Two tasks that refuse the same record must not start each other for ever.
    is_repeated = any((each.reason, _shown(each)) == (notice.reason, _shown(notice)) for each in state.owed)
    if not is_alike or is_repeated or request.call:
        return [e.QueuePart(part=_other_tasks(playbook, request, labels))]
    scope, records = state.next_scope, tuple(record_picks(playbook, task))
    given = {name: held for name, held in request.slots.items() if held.value is not None}
    others = [each.scope for each in state.requests if each.scope != request.scope]
    is_next = request.scope == state.requests[-1].scope and not playbook.tasks[task].goes_last
    return [
        e.Open(scope=scope, task=task, steps=len(playbook.plans[task]), evidence=request.evidence),
        *(
            e.Inform(scope=scope, slot=n, value=held.value, evidence=held.evidence)
            for n, held in given.items()
        ),
        *(e.Describe(scope=scope, description=each.replace(tried=records)) for each in request.descriptions),
        *(e.Resume(scope=each) for each in ([] if is_next else others[-1:])),
    ]


def _shown(part: Part) -> list[str]:
    return [fact.display for fact in part.facts]


def _other_tasks(playbook: Playbook, request: Request, labels: dict[str, str]) -> Part:
    """After a refusal. Each task gets the request's ids, and a different one also the customer's words."""
    ids: dict[str, Value] = {
        name: held.value for name, held in request.slots.items() if playbook.slots[name].type == "id"
    }
    words = next((each.words for each in request.descriptions if each.slot is None), "")
    choices = [
        _task(playbook, task, ids, words if task != request.task else "").replace(label=label)
        for task, label in labels.items()
    ]
    return listing(
        phrase(playbook, "offer_instead"), [*choices, labelled(playbook, "choice_no", SignalKind.DENY)]
    )


def ways_to_go_on(playbook: Playbook, request: Request, question: Question) -> Part:
    """In place of asking a third time. The question's own choices keep their places, and so their ids."""
    task, choices = task_fact(playbook, request.task), [*question.choices]
    if question.kind == "confirm":
        part = phrase(playbook, "still_unconfirmed", task, scope=request.scope)
    else:
        name = question.subject or ""
        slot = playbook_fact("slot", (playbook.slots.get(name) or playbook.permissions[name]).label)
        part = phrase(playbook, "still_missing", task, slot, scope=request.scope)
        choices.append(labelled(playbook, "choice_stop", SignalKind.WITHDRAW, request.task))
    return listing(part, [*choices, _person(playbook)])


def accepted(playbook: Playbook, asked: Question, signals: tuple[Signal, ...]) -> tuple[Signal, ...]:
    """A yes to an offer of one topic is that choice. So is asking for an offered task in other words."""
    topics = [choice for choice in asked.choices if choice.kind in (SignalKind.START, SignalKind.QUESTION)]
    starts = [signal for signal in signals if signal.kind is SignalKind.START]
    yes = next((signal for signal in signals if signal.kind is SignalKind.AFFIRM), None)
    if yes and len(topics) == 1 and not starts:
        return (*signals_of(topics[0], yes.evidence), *(signal for signal in signals if signal is not yes))
    for start in starts[:1]:
        choice = next(
            (each for each in topics if (each.kind, each.subject) == (start.kind, start.subject)), None
        )
        names_another = any(
            (each.kind is SignalKind.INFORM and playbook.slots[each.subject or ""].type == "id")
            or (
                each.kind is SignalKind.DESCRIBE and says_more(playbook, start.subject or "", str(each.value))
            )
            for each in signals
        )
        if choice and not names_another:
            at = signals.index(start)
            return (*signals[:at], *signals_of(choice, start.evidence), *signals[at + 1 :])
    return signals


def _topics(playbook: Playbook, candidates: Sequence[TopicScore], words: str) -> list[Choice]:
    return [
        _task(playbook, each.name, words=words) if each.kind == "task" else _answer(playbook, each.name)
        for each in candidates[:MAX_TOPICS]
    ]


def _task(playbook: Playbook, name: str, values: dict[str, Value] | None = None, words: str = "") -> Choice:
    words = words if says_more(playbook, name, words) else ""
    carried: Value = {"values": values or {}, "words": words}
    label = capitalised(playbook.tasks[name].label)
    return Choice(label=label, kind=SignalKind.START, subject=name, value=carried)


def _answer(playbook: Playbook, name: str) -> Choice:
    answer = playbook.answers[name]
    return Choice(
        label=answer.label or capitalised(answer.examples[0]), kind=SignalKind.QUESTION, subject=name
    )


def _person(playbook: Playbook) -> Choice:
    return labelled(playbook, "choice_person", SignalKind.PERSON)
