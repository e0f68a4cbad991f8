import time

import jwt
import pytest

from tests.console.widget.conftest import token_for
from tests.world import ADA

BEN = "ben.okafor@example.com"


def test_a_signed_in_customer_is_not_asked_and_cannot_type_another_identity(visitor, site):
    ben = visitor().open(token_for(site, BEN))
    assert "#W2000001" in ben.say("Where is order W2000001?")
    assert "Shall I" not in ben.say(f"Refund $40 on W1000003, my e-mail is {ADA}")
    assert "e-mail" in visitor().open().say("Where is order W2000001?")


def test_customers_who_share_a_browser_never_share_a_conversation(visitor, site):
    browser = visitor()
    browser.open(token_for(site, ADA)).say("Where is order W1000004?")
    assert browser.open().read() == []
    assert browser.open(token_for(site, BEN)).read() == []
    assert browser.open(token_for(site, ADA, life=900)).read()[0] == "Where is order W1000004?"


def test_a_new_chat_keeps_the_identity_without_a_new_token(visitor, site):
    ada = visitor().open(token_for(site, ADA))
    ada.say("Hello")
    ada.session = ada.call("session", thread="b" * 32, session=ada.session).json()["session"]
    assert ada.read() == []
    assert "#W1000004" in ada.say("Where is order W1000004?")


def test_a_token_that_the_site_did_not_make_just_so_is_refused_with_its_cause(visitor, site):
    soon = int(time.time()) + 600
    claims = {"identity": {"email": ADA}, "exp": soon}
    causes = {
        jwt.encode(claims, "another secret of a proper length"): "Signature verification failed",
        jwt.encode(claims, None, "none"): "alg",
        jwt.encode(claims, site.secret, "HS512"): "alg",
        jwt.encode({"identity": {"email": ADA}}, site.secret): "exp",
        jwt.encode({"email": ADA, "exp": soon}, site.secret): "identity",
        token_for(site, ADA, life=-120): "expired",
        token_for(site, ADA, exp=soon * 1000): "at most an hour",
        token_for(site, ADA, exp=float("inf")): "exp",
        token_for(site, ADA, exp=[soon]): "exp",
        token_for(site, ADA, identity=ADA): "must be an object",
        token_for(site, ADA, identity={"order_id": "#W1000001"}): "email",
        token_for(site, "ada.park"): "email",
        token_for(site, None): "email",
        token_for(site, {"a": ["\ud800"]}): "email",
        "not a token": "segments",
    }
    browser = visitor()
    for token, cause in causes.items():
        answer = browser.call("session", thread=browser.thread, identity=token)
        assert (answer.status_code, answer.json()["code"]) == (400, "identity")
        assert cause in answer.json()["detail"]


@pytest.mark.parametrize("usual", [{"sub": 17, "aud": "chat", "iss": "shop"}, {"iat": int(time.time()) + 30}])
def test_the_claims_that_libraries_add_do_no_harm(visitor, site, usual):
    assert visitor().open(token_for(site, ADA, **usual)).ask().status_code == 200
