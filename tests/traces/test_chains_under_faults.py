"""Seeded conversations through the real runner, with crashes, lost answers and lying drafts."""

import pytest

from bench.simulation.run import simulate
from tests.pipeline.steps import refund
from traces.diagnosis.diagnose import diagnose
from traces.diagnosis.queries import SentenceRecords
from traces.why.build import explain
from turns.store.models import Message, Trace


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("seed", range(3))
def test_every_sentence_sent_has_an_unbroken_chain_and_no_sound_layer_is_blamed(seed):
    simulate(seed, {"erasure": 0}, steps=50)
    said = Message.objects.filter(role="assistant")
    # The simulation makes the engine crash on some inputs, and that is rightly blamed.
    parked = set(Trace.objects.filter(result="parked").values_list("conversation", "input"))

    assert len(said) >= 5
    for message in said:
        chains = explain(message).sentences
        assert "".join("".join(chain.text for chain in chains).split()) == "".join(message.text.split())
        for chain in chains:
            assert chain.unbroken, (seed, chain.text, chain.sources)
        found = diagnose(SentenceRecords(message, 0), {})
        expected = "policy" if (message.conversation_id, message.input) in parked else None
        assert found.layer == expected, (seed, message.text, found.evidence)


def test_no_layer_is_blamed_for_a_reply_about_a_closed_request(world):
    chat = refund(world, 100)
    chat.say("yes", "Is there a fee?")
    assert "$100.00" in chat.say("Never mind the $100")
    last = Message.objects.filter(role="assistant").latest("number")
    assert diagnose(SentenceRecords(last, 0), {}).layer is None
