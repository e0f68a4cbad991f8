"""Add a courtesy, such as "Thanks.", to the start of a reply where one is allowed."""

import re

from turns.core.contracts.replies import Part, Passage, Purpose, Voice, WordingMode

# Before an answer or a report, "Sure." would read as a yes to whatever the customer had asked.
_ALLOWED_PURPOSES = {Purpose.ASK, Purpose.CONFIRM, Purpose.OFFER, Purpose.SUCCESS}

_APOLOGY = re.compile(r"\b(?:sorry|apolog|unfortunately|afraid\b)|抱歉|对不起|不好意思|遗憾", re.IGNORECASE)
_ACKNOWLEDGEMENT = re.compile(
    r"(?:thanks?|ok|okay|sure|all right|understood|great|hello|hi)\b|好的|谢谢|感谢|明白|收到|您好|你好",
    re.IGNORECASE,
)


def fitting_courtesies(parts: tuple[Part, ...], voice: Voice) -> tuple[str, ...]:
    """A reply has at most one, at its start, and none when any of it is bad news or polite already."""
    fits = (
        bool(parts) and parts[0].mode is WordingMode.CHOSEN and all(_allows_courtesy(p, voice) for p in parts)
    )
    return voice.courtesies if fits else ()


def with_courtesy(courtesy: str, passage: Passage, voice: Voice) -> Passage:
    opening = courtesy if voice.language == "zh" else f"{courtesy} "
    moved = tuple(
        quotation.replace(span=(quotation.span[0] + len(opening), quotation.span[1] + len(opening)))
        for quotation in passage.quotations
    )
    return Passage(text=opening + passage.text, quotations=moved)


def _allows_courtesy(part: Part, voice: Voice) -> bool:
    return part.purpose in _ALLOWED_PURPOSES and not any(
        _APOLOGY.search(phrasing) or _ACKNOWLEDGEMENT.match(phrasing) or phrasing.startswith(voice.courtesies)
        for phrasing in part.phrasings
    )
