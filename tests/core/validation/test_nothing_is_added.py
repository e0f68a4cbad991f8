import pytest

from tests.core.validation.helpers import checks
from turns.core.contracts.replies import Purpose

ASK = {"purpose": Purpose.ASK, "phrasings": ("What is the order number? It is printed on the receipt.",)}
CONFIRM = {"purpose": Purpose.CONFIRM, "phrasings": ("Shall I cancel order {order_id}?",)}


@pytest.mark.parametrize(
    "added", ["The founder comes from Leeds.", "They allow pets.", "仓库就在杭州萧山机场旁边。"]
)
def test_a_statement_about_something_else_is_vetoed(added):
    assert checks(f"What is the order number? {added}", **ASK) == {"action"}


@pytest.mark.parametrize("kept", ["The receipt shows it.", "That must be frustrating.", "Good morning."])
def test_a_rewording_or_a_courtesy_adds_nothing(kept):
    assert checks(f"{kept} What is the order number?", **ASK) == set()


def test_a_summary_may_announce_only_the_approved_operations():
    assert checks("I will cancel the order. Shall I go ahead?", **CONFIRM) == set()
    assert checks("I will exchange the items. Shall I go ahead?", **CONFIRM) == {"promise"}
    lead = {"purpose": Purpose.CONFIRM, "phrasings": ("需求是{need}，确认提交吗？",)}
    assert checks("确认提交吗？验完货就会给您退款。", **lead) == {"promise"}
