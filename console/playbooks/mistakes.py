"""A playbook's mistakes in the reader's language."""

from django.utils.text import capfirst

from turns.core.playbook.errors import Mistake
from turns.core.reasons.playbook_format import FormatFix
from turns.translation import translate_reason


def sentences_of(mistake: Mistake) -> tuple[str, str]:
    """What is wrong, and what to do about it."""
    what, suggestion = map(translate_reason, (FormatFix.SENTENCE(text=mistake.what), mistake.suggestion))
    return capfirst(what) or "", capfirst(suggestion) or ""
