from decimal import Decimal

import pytest

from turns.store.calibrations import Shortfall, may_block, shortfall
from turns.store.models import Calibration

BAR = Decimal("0.9")


def result(good, passed, bad, caught):
    return Calibration(
        judge="j1", playbook="leads", labelled=good + bad, agreed=passed + caught, bad=bad, caught=caught
    )


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((20, 18, 10, 9), None),
        ((25, 25, 5, 5), None),
        ((19, 19, 10, 10), Shortfall.TOO_FEW),
        ((30, 30, 0, 0), Shortfall.ONE_SIDED),
        ((26, 26, 4, 4), Shortfall.ONE_SIDED),
        ((4, 4, 26, 26), Shortfall.ONE_SIDED),
        ((20, 17, 10, 10), Shortfall.BELOW_BAR),
        ((20, 20, 10, 8), Shortfall.BELOW_BAR),
        pytest.param((95, 95, 5, 0), Shortfall.BELOW_BAR, id="passes everything"),
        pytest.param((5, 0, 95, 95), Shortfall.BELOW_BAR, id="blocks everything"),
    ],
)
def test_a_result_counts_with_thirty_labels_of_both_kinds_that_each_meet_the_bar(counts, expected):
    assert shortfall(result(*counts), BAR) is expected


def test_only_the_latest_result_of_that_judge_on_that_playbook_counts(db):
    assert not may_block("j1", "leads", BAR)
    result(20, 18, 10, 9).save()
    assert may_block("j1", "leads", BAR)
    assert not may_block("j2", "leads", BAR)
    assert not may_block("j1", "retail", BAR)
    assert not may_block("j1", "leads", Decimal("0.95"))
    result(20, 10, 10, 9).save()
    assert not may_block("j1", "leads", BAR)
