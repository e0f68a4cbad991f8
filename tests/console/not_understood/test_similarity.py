import pytest

from console.not_understood.similarity import similar_groups

ENGLISH = [
    ["do you sell gift vouchers", "Can I buy a gift voucher?", "gift vouchers??"],
    ["is there a warranty on the lamp", "what's the warrenty on this lamp"],
    ["I need an invoice for W1000001", "please send the invoice, order W2000002"],
    ["do you have a shop in Leeds"],
]
CHINESE = [
    ["可以开发票吗", "能不能开增值税发票", "发票怎么开"],
    ["保修期多久", "请问保修几年"],
    ["你们在招人吗"],
]


@pytest.mark.parametrize("groups", [ENGLISH, CHINESE, [["👍", "👍"], ["???"]], []])
def test_texts_about_one_thing_are_together(groups):
    texts = sorted(text for group in groups for text in group)
    found = [sorted(texts[position] for position in group) for group in similar_groups(texts)]
    assert sorted(found) == sorted(map(sorted, groups))
