from turns.core.contracts.agent import AGENT_METHOD
from turns.core.contracts.base import Language, Span
from turns.core.contracts.replies import Draft, Passage
from turns.core.contracts.trace import Sentence
from turns.core.values.text import sentences


def compose(draft: Draft, language: Language) -> tuple[str, tuple[Sentence, ...]]:
    """Join a draft's passages into one message, and record the part of each sentence."""
    text = ""
    found: list[Sentence] = []
    for index, passage in enumerate(draft.passages):
        if draft.method == AGENT_METHOD:
            pass  # its passages are slices of one text
        elif index and _ends_in_a_list(draft.passages[index - 1]):
            text += "\n"
        elif text and language == "en":
            text += " "
        offset = len(text)
        found += (
            Sentence(span=(offset + start, offset + end), part=index, offset=offset)
            for start, end in _spans(passage)
        )
        text += passage.text
    return text, tuple(found)


def _ends_in_a_list(passage: Passage) -> bool:
    ending = (start for start, end in (each.span for each in passage.quotations) if end == len(passage.text))
    return any(passage.text[:start].endswith("\n") for start in ending)


def _spans(passage: Passage) -> list[Span]:
    # A full stop inside a quoted value does not end the assistant's sentence.
    text = passage.text
    for quotation in passage.quotations:
        start, end = quotation.span
        text = text[:start] + "X" * (end - start) + text[end:]
    return sentences(text)
