"""Draws the messages from a stories run's database. Django must be set up before this is imported."""

import random

from bench.grounding.samples import Sample
from traces.replay.recording import read_recording
from turns.core.contracts.inputs import CustomerMessage
from turns.core.engine.choices import METHOD as BY_CHOICE
from turns.core.readers.interface import RECENT_MESSAGES
from turns.core.readers.rules.pipeline import is_exact_answer
from turns.store.models import Conversation, PlaybookVersion
from turns.store.queries import messages_before


def draw(size: int) -> tuple[list[Sample], str]:
    """Only messages that would go to a model, and the text of their playbook."""
    source = PlaybookVersion.objects.get().source
    samples = []
    for conversation in Conversation.objects.order_by("created_at"):
        for record in read_recording(conversation.id).records:
            arrival, extraction, state = record.arrival, record.commit.stages.extraction, record.commit.base
            if arrival and isinstance(arrival.payload, CustomerMessage) and extraction:
                recent = tuple(messages_before(state, arrival.number, RECENT_MESSAGES))
                sample = Sample(
                    text=arrival.payload.text, state=state, recent=recent, today=record.now.date()
                )
                if extraction.method != BY_CHOICE and not is_exact_answer(sample.context(source).scan):
                    samples.append(sample)
    return random.Random(0).sample(samples, min(size, len(samples))), source
