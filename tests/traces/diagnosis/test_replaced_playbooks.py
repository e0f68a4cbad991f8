from tests.pipeline.steps import refund
from tests.pipeline.test_resource_controls import RULE, activate
from tests.traces.diagnosis.test_faulty_layer import diagnosed


def test_a_review_that_only_the_newer_playbook_requires_is_not_blamed_on_the_gate(world):
    chat = refund(world, 300)
    activate(world, (RULE, "when: running_total > 100"))

    assert "review" in chat.say("yes")
    assert diagnosed(chat, "review").layer is None
