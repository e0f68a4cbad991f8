"""Numbers as the overview writes them."""

from django.utils.translation import gettext as _


def whole(number: int) -> str:
    return f"{number:,}"


def span(seconds: float) -> str:
    if seconds >= 3600:
        return _("%(number).1f h") % {"number": seconds / 3600}
    if seconds >= 60:
        return _("%(number).1f min") % {"number": seconds / 60}
    if seconds >= 1 or not seconds:
        return _("%(number).1f s") % {"number": seconds}
    return _("%(number).1f ms") % {"number": seconds * 1000}
