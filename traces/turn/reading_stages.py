"""The stages in which a customer's message was read, and the reading was checked against its words."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from traces.highlights import HighlightedText
from traces.turn.report import Stage
from turns.core.contracts.extraction import Extraction, Understanding


def understanding_stage(extraction: Extraction, microseconds: int) -> Stage:
    count = len(extraction.events)
    says = ngettext("%(count)d candidate, by %(method)s.", "%(count)d candidates, by %(method)s.", count)
    quotes = {quote.id: quote.text for quote in extraction.quotes}
    return Stage(
        name="understand",
        title=_("Understand"),
        status="ran",
        says=says % {"count": count, "method": extraction.method},
        microseconds=microseconds or None,
        detail={
            "candidates": [{"event": x, "quote": quotes.get(x.quote)} for x in extraction.events],
            "unresolved": extraction.unresolved,
            "classification": extraction.classification,
            "calls": extraction.calls,
            "fallback": extraction.fallback,
        },
    )


def evidence_stage(text: str, extraction: Extraction, understanding: Understanding) -> Stage:
    quotes = {quote.id: quote.text for quote in extraction.quotes}
    words = {item.id: item for item in understanding.evidence}
    counts = {
        "accepted": len(understanding.signals),
        "rejected": len(understanding.rejections),
        "unresolved": len(understanding.unresolved),
    }
    return Stage(
        name="evidence",
        title=_("Check evidence"),
        status="blocked" if understanding.rejections or understanding.unresolved else "ran",
        says=_("%(accepted)d accepted, %(rejected)d rejected, %(unresolved)d unresolved.") % counts,
        detail={
            "message": HighlightedText(text=text, spans=tuple(item.span for item in words.values())),
            "accepted": [{"event": x, "words": words.get(x.evidence)} for x in understanding.signals],
            "rejected": [
                {"rejection": x, "quote": quotes.get(x.candidate.quote)} for x in understanding.rejections
            ],
            "unresolved": understanding.unresolved,
        },
    )
