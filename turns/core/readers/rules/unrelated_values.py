"""Drop values that only describe what the message is about."""

from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.readers.rules.scan import MessageScan

# Everyday words and figures fit these types by chance, which an id or a contact does not.
_EVERYDAY_TYPES = ("choice", "date", "time", "number")


def drop_unrelated_values(message: MessageScan) -> None:
    """In "cancel my Monday visit", Monday is no date for a later booking, since cancelling takes none."""
    playbook, started = message.playbook, message.found(SignalKind.START)
    tasks = [each.subject or "" for each in started] + [request.task for request in message.state.requests]
    if not (tasks or message.found(SignalKind.QUESTION)):
        return
    tasks += filter(None, [playbook.default_task])
    collected = {name for task in tasks for name in playbook.task_slots.get(task, ())}
    unrelated = {
        name
        for name in message.slots_of_type(*_EVERYDAY_TYPES)
        if name not in collected and playbook.slots[name].scope == "request"
    }
    message.drop([each for each in message.found(SignalKind.INFORM, *Doubt) if each.subject in unrelated])
