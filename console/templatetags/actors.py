from django import template
from django.utils.translation import gettext_lazy as _

register = template.Library()

# Stored in English in place of a username, which cannot have brackets.
_NOT_USERS = {
    "(command line)": _("(command line)"),
    "(single sign-on)": _("(single sign-on)"),
    "(demo)": _("(demo)"),
}


@register.filter
def translate_actor(name: str) -> str:
    return str(_NOT_USERS.get(name, name))
