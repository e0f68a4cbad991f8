import re

from turns.core.contracts.base import Language
from turns.core.validation.grammar.chinese import CHINESE
from turns.core.validation.grammar.cues import OPAQUE, Cue, Grammar, either, words
from turns.core.validation.grammar.english import ENGLISH
from turns.core.values.text import HAN

__all__ = ["GRAMMARS", "OPAQUE", "Cue", "Grammar", "either", "language_of", "words"]

GRAMMARS: dict[Language, Grammar] = {"en": ENGLISH, "zh": CHINESE}

_HAN = re.compile(f"[{HAN}]")


def language_of(text: str) -> Language:
    """Detect by script, so that a draft cannot avoid its checks by changing language."""
    return "zh" if _HAN.search(text) else "en"
