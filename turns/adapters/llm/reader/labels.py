"""Everything that a model can say about a message. No label stands for an approval, a receipt or a fact."""

from dataclasses import dataclass

from turns.adapters.llm.prompt import as_json
from turns.core.contracts.extraction import Doubt, SignalKind
from turns.core.playbook.derived import once_for_a_playbook
from turns.core.playbook.model import Playbook
from turns.core.playbook.slots import Slot


@dataclass(frozen=True)
class Label:
    means: SignalKind | Doubt
    subject: str | None = None
    explanation: str = ""  # empty when one line of the prompt explains the whole family


# These share no prefix with the labels made from a playbook's names, so the two cannot collide.
_COMMON = {
    "says_yes": Label(SignalKind.AFFIRM, None, "a plain yes to the question asked"),
    "says_no": Label(SignalKind.DENY, None, "a no to the question asked"),
    "says_maybe": Label(Doubt.CONDITIONAL, None, "a yes with a condition, a doubt or a change"),
    "says_never_mind": Label(SignalKind.WITHDRAW, None, "no longer wants the open request"),
    "says_correction": Label(SignalKind.AMEND, None, "replaces something said before"),
    "says_another": Label(SignalKind.ANOTHER, None, "this is one more request, besides the open one"),
    "says_hello": Label(SignalKind.GREET, None, "a greeting"),
    "says_thanks": Label(SignalKind.THANK, None, "thanks or goodbye"),
    "chases_progress": Label(SignalKind.PROGRESS, None, "asks for news of an open request"),
    "needs_other_service": Label(SignalKind.UNSUPPORTED, None, "asks for an action that no label covers"),
    "needs_person": Label(SignalKind.PERSON, None, "asks for a human"),
}

_TYPES = {
    "text": "free text",
    "id": "an identifier",
    "email": "an e-mail address",
    "phone": "a phone number",
    "money": "an amount of money",
    "number": "a number",
    "date": "a date",
    "time": "a time of day",
    "place": "a place name",
    "address": "a street address",
    "name": "first and last name",
    "pick": "one option",
}


@once_for_a_playbook
def labels(playbook: Playbook) -> dict[str, Label]:
    table: dict[str, Label] = {}
    for name, task in playbook.offered_tasks.items():
        table[f"wants_{name}"] = Label(SignalKind.START, name, f"{task.label}, {_such_as(task.examples)}")
    for name, slot in playbook.slots.items():
        table[f"gives_{name}"] = Label(SignalKind.INFORM, name, _describe(slot))
        if slot.shorthand:
            explanation = f"stands for the {slot.label} without giving it, {_such_as(slot.shorthand.phrases)}"
            table[f"implies_{name}"] = Label(SignalKind.SHORTHAND, name, explanation)
        table[f"declines_{name}"] = Label(SignalKind.DECLINE, name)
        table[f"vague_{name}"] = Label(Doubt.VAGUE, name)
    for name, permission in playbook.permissions.items():
        table[f"allows_{name}"] = Label(SignalKind.GRANT, name, f"permits {permission.label}")
        table[f"forbids_{name}"] = Label(SignalKind.REFUSE, name, f"does not want {permission.label}")
    for name, answer in playbook.answers.items():
        table[f"asks_{name}"] = Label(
            SignalKind.QUESTION, name, f"only a general question, {_such_as(answer.examples)}"
        )
    return table | _COMMON


def _such_as(examples: tuple[str, ...]) -> str:
    """The last ones too, since those are added for messages that were not understood."""
    shown = dict.fromkeys((*examples[:2], *examples[-2:]))
    return "as in " + " or ".join(map(as_json, shown)) if examples else "by its name"


def _describe(slot: Slot) -> str:
    if slot.type == "choice":
        return f"{slot.label}; value: " + " or ".join(f'"{option}"' for option in slot.options)
    if slot.type == "records":
        fields = ", ".join(field.label for field in slot.fields.values())
        return f"{slot.label} (entries to add, correct or remove, each with: {fields})"
    kind = "one or more options" if slot.many or slot.for_each else _TYPES[slot.type]
    # A pick's label alone, such as "purchase", says little before its options are shown.
    question = f", the answer to {as_json(slot.ask[0].splitlines()[0])}" if slot.type == "pick" else ""
    return f"{slot.label} ({kind}){question}"
