from collections import Counter

from bench.simulation.kinds import KINDS
from bench.simulation.report import LARGE_RUN, Report, SeedResult


def report_of(seeds, kinds):
    report = Report(seeds)
    for seed in range(seeds):
        report.add(SeedResult(seed, 0.5, Counter(kinds * 2)))
    return report


def test_it_says_how_often_each_kind_was_drawn_and_in_how_many_seeds():
    report = report_of(3, ("faults: worker died",))

    lines = [" ".join(line.split()) for line in report.summary()]
    assert {"6 3 faults: worker died", "0 0 faults: mail lost"} <= set(lines)
    assert report.passed


def test_a_large_run_fails_if_a_kind_was_never_drawn():
    report = report_of(LARGE_RUN, KINDS[1:])

    assert not report.passed
    assert f"Never drawn: {KINDS[0]}" in report.summary()
    assert report_of(LARGE_RUN, KINDS).passed


def test_a_failing_seed_is_printed_at_once_and_fails_the_run():
    report = Report(10)

    assert report.add(SeedResult(7, 0.5, broken="seed 7: paid twice")) == ["seed 7: paid twice"]
    assert not report.passed
    assert "Failing seeds: 7" in report.summary()


def test_a_run_that_was_stopped_says_so_and_does_not_pass():
    report = Report(10)
    report.add(SeedResult(0, 0.5))

    assert "Stopped after 1 of 10 seeds" in report.summary()
    assert not report.passed
