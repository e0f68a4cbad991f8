import pytest

from traces.index.tokenizer import terms_of_query, terms_of_text


def finds(query, text):
    terms = terms_of_query(query)
    assert terms
    return terms <= terms_of_text(text)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("退款", "我想申请退款，可以吗"),
        ("款", "我想申请退款"),
        ("申请退款", "我想申请退款"),
        ("退款 w1000001", "订单W1000001退款"),
        ("REFUND", "How long do refunds take?"),
        ("ｒｅｆｕｎｄ", "a Refund"),
        ("#W1000001", "order w1000001."),
        ("W1000001", "order #W1000001"),
        ("＃Ｗ１０００００１", "order W1000001"),
        ("1000001", "order #W1000001"),
        ("138 0013 8000", "电话13800138000谢谢"),
        ("+86 138 0013 8000", "电话13800138000"),
        ("8613800138000", "电话138-0013-8000"),
        ("13800138000", "我的手机是+86 138 0013 8000。"),
        ("13800138000", "电话１３８００１３８０００"),
        ("13800138000", "幺三八零零幺三八零零零"),
        ("13800138000", "tel13800138000"),
        ("+1 415 555 0132", "call (415) 555-0132"),
        ("06 12 34 56 78", "+33 6 12 34 56 78"),
        ("Ada.Park@Example.com", "邮箱是ada.park@example.com。"),
        ("park", "ada.park@example.com"),
        ("abc_12345", "微信号是 abc_12345"),
        ("16600112233", "166 0011 2233 10点以后打"),
        ("166 0011 2233", "房间 302 166-0011-2233 10点以后打"),
        ("415-555-0132", "(415) 555 0132 9 to 5"),
        ("13900139000", "138 0013 8000 139 0013 9000"),
        ("W-1000001", "order #W1000001"),
        ("W 1000001", "订单W1000001"),
        ("#W1000001", "order W-1000001"),
        ("STRASSE", "Straße"),
        ("x" * 150, "x" * 150),
    ],
)
def test_a_query_matches_any_spelling(query, text):
    assert finds(query, text)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("退款", "退货之后再付款"),
        ("W1000001", "W10000012"),
        ("138 0013 8000", "13900138000"),
        ("ada.park@example.com", "park.ada@example.com"),
        ("X-1000001", "W1000001"),
        ("16600112234", "166 0011 2233 10点以后打"),
        ("ref%d", "refund"),
        ("ref_nd", "refund"),
        ("refund order", "a refund"),
    ],
)
def test_a_query_does_not_match_other_text(query, text):
    assert not finds(query, text)


def test_no_text_makes_a_tag_or_an_overlong_term():
    terms = terms_of_text("outcome:completed outcome：failed \ufdfa " + "9" * 3000 + " 00" + "7" * 900)
    assert not [term for term in terms if ":" in term or " " in term or len(term) > 100]
