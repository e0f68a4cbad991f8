from django import template

from turns.privacy.erasure import pending_erasures

register = template.Library()


@register.inclusion_tag("audit/pending.html", takes_context=True)
def pending_erasure_notices(context: template.Context, conversation_id: str = "") -> dict[str, object]:
    """Of one conversation, or of all of them."""
    return {
        "requests": pending_erasures(conversation_id),
        "is_own_page": bool(conversation_id),
        "perms": context["perms"],
    }
