from django.utils.translation import gettext

from turns.core.reasons.reason import render


def translate_reason(text: str) -> str:
    """A reason in the reader's language. Text that is not Warrant's own stays as it is."""
    return render(text, gettext)
