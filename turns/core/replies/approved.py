"""Check a passage against its part's wording mode, without trusting the renderer."""

from turns.core.contracts.replies import Part, Passage, Purpose, Voice, WordingMode
from turns.core.contracts.validation import Check, ValidationFinding
from turns.core.reasons.validation import VetoReason
from turns.core.replies.templates import fill


def departures(part: Part, passage: Passage, voice: Voice) -> tuple[ValidationFinding, ...]:
    why = _check_approved(part, passage, voice)
    if why and part.mode is WordingMode.FREE:
        why = _check_free(part, passage)
    return (
        (ValidationFinding(check=Check.ACTION, quote=passage.text, span=(0, len(passage.text)), why=why),)
        if why
        else ()
    )


def _check_approved(part: Part, passage: Passage, voice: Voice) -> str | None:
    for phrasing in part.phrasings:
        filled = fill(phrasing, part.facts).text
        if passage.text.endswith(filled) and passage.text.removesuffix(filled).strip() in (
            "",
            *voice.courtesies,
        ):
            return None
    return VetoReason.NOT_APPROVED_WORDS()


def _check_free(part: Part, passage: Passage) -> str | None:
    if not passage.text.strip() or not passage.text.replace("\n", "").isprintable():
        return VetoReason.EMPTY_OR_CONTROL()
    # A yes confirms all of the summary's facts, so the customer must have seen each.
    if part.purpose is Purpose.CONFIRM and (
        omitted := [f.key for f in part.facts if f.display not in passage.text]
    ):
        return VetoReason.SUMMARY_INCOMPLETE(facts=", ".join(omitted))
    return None
