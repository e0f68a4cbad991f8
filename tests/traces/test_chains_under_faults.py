"""Seeded conversations through the real runner, with crashes, lost answers and lying drafts."""

import pytest

from bench.simulation.run import simulate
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
