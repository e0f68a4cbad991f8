import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.fit.examples import OWN_ROWS, examples
from bench.rates import Rate, held_out
from tests.core.validation.helpers import checks, judge
from turns.core.contracts.replies import Purpose
from turns.core.validation.grammar import OPAQUE


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_shipped_weights_still_fit_the_features(language):
    def share_claimed(label):
        rows = (OWN_ROWS / language / f"{label}.txt").read_text(encoding="utf-8").splitlines()
        return sum("completion" in checks(row.replace("{x}", OPAQUE)) for row in rows) / len(rows)

    assert share_claimed("done") > 0.98
    assert share_claimed("statement") < 0.02


def test_fitting_reads_neither_held_out_nor_share_alike_rows(tmp_path):
    ids = [f"set/{dialogue}/1" for dialogue in range(20)]
    for name in ("claims_en", "claims_en_multiwoz", "claims_zh", "replies_model_labelled"):
        rows = (
            f'{{"id": "{i}", "text": "@{name} {i}", "completion_claim": true, "expect": "pass"}}' for i in ids
        )
        (tmp_path / f"{name}.jsonl").write_text("\n".join(rows))
    used = [example.text.split() for example in examples(tmp_path) if example.text.startswith("@")]
    assert {name for name, _ in used} == {"@claims_en_multiwoz", "@claims_zh", "@replies_model_labelled"}
    assert {row_id for _, row_id in used} == {i for i in ids if not held_out(i)} != set(ids)


def test_a_dialogue_and_its_translation_fall_on_one_side():
    assert all(held_out(f"en/D{n}/1") == held_out(f"zh/D{n}/9") for n in range(50))


def test_a_rate_carries_wilsons_interval():
    assert str(Rate(95, 100)) == "95.0% (95/100, 95% interval 88.8% to 97.8%)"


PIECES = ["refunded", " not ", "已", "退款", "?", ", ", "。", "if ", "\n", "İ", "$5", OPAQUE, "and I ", "_"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4)), st.none() | st.sampled_from(Purpose))
def test_any_text_gets_a_verdict_whose_quotes_stand_in_it(pieces, purpose):
    text = "".join(pieces)
    for finding in judge(text, purpose=purpose).findings:
        assert text[finding.span[0] : finding.span[1]] == finding.quote
