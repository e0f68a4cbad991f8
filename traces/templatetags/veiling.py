from django import template

from turns.store.models import personal

register = template.Library()


@register.filter
def covered(text: str, conversation_id: str) -> str:
    """For a customer's words that came from an annotation, and so not through their masked column."""
    return personal.mask_stored(conversation_id, text)
