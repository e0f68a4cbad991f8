import pytest

from tests.adapters.tools.scripted import answer, read

CARD = {"number": "4242424242424242", "last4": "4242", "CVC": "123"}
ACCOUNT = {
    "account_number": "A-1001",
    "has_password": True,
    "passwordHash": "pbkdf2$abc",
    "cards": [CARD],
    "payout": {"routing_number": "110000000", "account_number": "000123456789", "holder": "Ada"},
    "client_secret": "pi_1_secret_2",
    "iban": "DE89370400440532013000",
}
HARMLESS = {
    "account_number": "A-1001",
    "has_password": True,
    "cards": [{"last4": "4242"}],
    "payout": {"holder": "Ada"},
}


@pytest.mark.parametrize(
    ("keep", "stored"),
    [
        (None, HARMLESS),
        ({"cards": "answer.cards"}, {"cards": [{"last4": "4242"}]}),
        ({"iban": "answer.iban"}, {"iban": ACCOUNT["iban"]}),
    ],
)
def test_card_bank_and_secret_fields_are_stored_only_when_keep_names_them(server, tools, keep, stored):
    server.will(answer(200, ACCOUNT))
    assert tools.call("account", read({"keep": keep}), {"order_id": "W1"}).result == stored
