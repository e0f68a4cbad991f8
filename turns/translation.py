from django.utils.translation import gettext

from turns.core.reasons.field import reason_from_json
from turns.core.reasons.reason import render
from turns.store.upgrades.format_1_reasons import upgrade_reason


def translate_reason(text: str) -> str:
    """A reason in the reader's language. Text that is not Warrant's own stays as it is."""
    return render(reason_from_json(upgrade_reason(text)) if type(text) is str else text, gettext)
