"""Finds the label of a pressed choice, which becomes the text of the customer's message."""

import json

from turns.store.models import Message
from turns.store.models.personal import masked_by


class UnknownChoiceError(LookupError):
    pass


def label_of(conversation_id: str, choice: str) -> str:
    """Any choice that the conversation ever offered has one. The engine decides whether it is still open."""
    offers = Message.objects.filter(
        conversation_id=conversation_id, choices_json__contains=json.dumps(choice)
    ).order_by("-number")
    with masked_by(None):
        for message in offers[:1]:
            for button in message.choices:
                if button.id == choice:
                    return button.label
    raise UnknownChoiceError("No message of this conversation offered that choice.")
