from pathlib import Path

import pytest

from console.demo.backends import Shop, serve
from turns.core.playbook.loader import parse_playbook

TOOLS = parse_playbook(Path("console/demo/playbooks/retail.yaml").read_text(encoding="utf-8")).tools


def lose_first_answer():
    losses = [True]

    def around(request, proceed):
        response = proceed()
        return None if request.is_write and losses and losses.pop() else response

    return around


@pytest.mark.parametrize(
    ("amount", "status", "effects"), [("19.90", "success", 1), ("9000.00", "failure", 0)]
)
def test_a_lost_answer_is_found_by_lookup_and_by_resend(connect, amount, status, effects):
    refund = ("issue_refund", TOOLS["issue_refund"], {"order_id": "#W1000001", "amount": amount}, "7.1:a/b")
    with serve(Shop.sample(), token="shop-token", around=lose_first_answer()) as shop:
        tools = connect(URL=shop.url, TOKEN="shop-token")
        assert tools.look_up(*refund).status == "unknown"
        assert tools.call(*refund).status == "unknown"
        found, repeated = tools.look_up(*refund), tools.resend(*refund)
        assert found.status == repeated.status == status
        assert (found.result, found.error) == (repeated.result, repeated.error)
        assert len(shop.ledger) == effects
