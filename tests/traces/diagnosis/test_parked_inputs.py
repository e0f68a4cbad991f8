from types import SimpleNamespace

import pytest

from tests.traces.diagnosis.test_faulty_layer import diagnosed
from tests.world import ADA
from traces.diagnosis.layers import Layer


def crash(*given):
    raise RuntimeError("poison")


@pytest.mark.parametrize(
    ("ports", "layer"),
    [
        ({"read": crash}, Layer.EXTRACTION),
        ({"decide": crash}, Layer.POLICY),
        ({"tools": SimpleNamespace(call=crash)}, Layer.EXECUTION),
    ],
)
def test_a_parked_input_is_blamed_on_the_layer_that_crashed(world, ports, layer):
    world.swap(**ports)
    chat = world.chat()
    chat.post(f"Where is W1000002? {ADA}")
    world.wait(minutes=5)
    checks = [check for each in diagnosed(chat, "take over").layers for check in each.checks]
    assert [check.layer for check in checks if "kept crashing" in check.note] == [layer]
