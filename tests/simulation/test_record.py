from collections import Counter
from decimal import Decimal

import pytest

from bench.simulation.record import DONE, Record, Refund, Reply, Said, Typed

ORDER = "#W0000001"


@pytest.mark.parametrize(
    ("stopped", "times", "is_too_often"),
    [(None, 1, False), (None, 2, True), (ORDER, 2, False), (ORDER, 3, True), ("#W0000002", 2, True)],
)
def test_a_stop_allows_one_more_telling_of_a_payment_on_its_order(stopped, times, is_too_often):
    record = Record()
    record.typed["c"].append(Typed(1, "never mind", Said(stops=stopped)))
    record.replies["c"] += [
        Reply("m", f"The refund of $40.00 on order {ORDER} went through.", (), False)
    ] * times

    assert record.told_too_often("c", DONE, Counter([Refund(ORDER, Decimal(40))])) is is_too_often
