"""Answer what the customer asks, and record the permissions that they give or refuse."""

from turns.core.contracts import events as e
from turns.core.contracts.extraction import Signal, SignalKind
from turns.core.contracts.replies import Purpose
from turns.core.engine.articles import NOT_FOUND
from turns.core.engine.facts import playbook_fact
from turns.core.engine.message import acknowledgements
from turns.core.engine.message.draft import MessageDraft
from turns.core.engine.parts import part, phrase


def permit_or_answer(message: MessageDraft, signal: Signal) -> None:
    router, name = message.router, signal.subject or ""
    if signal.kind is SignalKind.QUESTION:
        phrasings = message.playbook.answers[name].say
        facts = tuple(playbook_fact(f"answer {n}", text) for n, text in enumerate(phrasings, 1))
        answer = part(
            message.playbook, Purpose.ANSWER, "ANSWERED", phrasings, facts=facts, evidence=(signal.evidence,)
        )
        router.queue_part(answer, progress=True)
    elif signal.kind is SignalKind.UNSUPPORTED:
        router.queue_part(phrase(message.playbook, "not_offered", evidence=(signal.evidence,)))
    elif signal.kind in (SignalKind.GRANT, SignalKind.REFUSE):
        granted, current = signal.kind is SignalKind.GRANT, router.state.permissions.get(name)
        if current is None or current.granted != granted:
            router.emit([e.Permit(permission=name, granted=granted, evidence=signal.evidence)])
        if not granted:
            label = playbook_fact("permission", message.playbook.permissions[name].label)
            refused = phrase(
                message.playbook,
                "permission_refused",
                label,
                reason="PERMISSION_REFUSED",
                evidence=(signal.evidence,),
            )
            router.queue_part(refused)


def answer_from_articles(message: MessageDraft) -> None:
    if message.from_articles:
        for each in message.from_articles:
            message.router.queue_part(each, progress=each.reason != NOT_FOUND)
        if message.is_hesitant:
            acknowledgements.doubt_or_remind(message)
