"""Conversations with personal values planted wherever one can get in."""

import hashlib
import json
import re
from types import SimpleNamespace

import pytest

from tests.guarded import Guarded
from tests.world import ADA, SAM
from turns.core.contracts.attachments import Attachment
from turns.core.contracts.inputs import CustomerMessage, Decision, OperatorReply
from turns.core.contracts.model_calls import ModelCall
from turns.core.readers.default_reader import read_without_model

PLANTED = (
    *("00138000", "00139000", "example_2026", "hidden_wx77", "136/1234", "王小明", "11010519", "4111 1111"),
    *("ada.park", "ada_park", "Example Street", "94110", "Quarry", "555-0123", "Zelda", "Quimby", "73301"),
    *("Tobias", "Wren", "Sample Avenue", "order-for-me", "/my/order"),
    *("Larkspur", "60614", "Ingrid", "Vasquez", "ivq@example", "Bramble", "Odalys", "555-0188"),
)


def planted_in(text):
    """Also without its markup, since a highlight can split a value."""
    return [value for value in PLANTED if value in re.sub("<[^>]*>", "", text) + text]


@pytest.fixture
def digested(monkeypatch):
    """What each plain digest was made from, by its first 12 digits."""
    sources = {}

    def recording(data):
        found = hashlib.sha256(data)
        sources[found.hexdigest()[:12]] = json.dumps(json.loads(data), ensure_ascii=False)
        return found

    monkeypatch.setattr("turns.core.contracts.base.hashlib", SimpleNamespace(sha256=recording))
    return sources


@pytest.fixture
def planted(transactional_db, digested, world):
    def echoing(context, seconds):
        call = ModelCall(model="m", prompt="p", raw=json.dumps({"quote": context.text}))
        return read_without_model(context).replace(calls=(call,))

    def crashing(context, seconds):
        raise ValueError(f"cannot read {context.text}")

    read = world.ports.read
    world.swap(read=echoing)
    lead, wechat, moved, refund, parked = (world.chat(name) for name in ["leads"] * 2 + ["retail"] * 3)
    lead.say("我叫王小明，想采购一批服务器", "单位在上海", "138 0013 8000", "确认")
    lead.correct("phone", "13900139000")
    wechat.say("想采购一批服务器，身份证11010519491231002X", "单位在上海，电话就不留了", "example_2026")
    wechat.take_over()
    wechat.say("我的微信是 hidden_wx77，电话 136/1234/5678")
    moved.say(f"Change the address on W1000002, {ADA}", "8 Quarry Road, Austin, TX 78701", "yes")
    moved.take_over()
    moved.say("ring me on 415-555-0123", "My name is Zelda Quimby, zip 73301")
    moved.act(OperatorReply(text="I will ring you, Zelda", by=SAM))
    refund.say(f"Refund $700 on W1000007, {ADA}. My husband Tobias Wren paid with 4111 1111 1111 1111", "yes")
    # Made of words that would be shown in a message.
    file = Attachment(name="order-for-me", url="https://help.example.com/my/order")
    refund.say(CustomerMessage(text="", attachments=(file,)))
    refund.act(Decision(approval=refund.approvals[0].id, approve=False, by=SAM, comment="rang Tobias"))
    world.swap(read=crashing)
    parked.post("I live at 34 Sample Avenue")
    world.wait(seconds=30)
    world.swap(read=read)
    return lead, wechat, moved, refund, parked, _guarded(world)


def _guarded(world):
    """These values are in an agent's calls and drafts, and in no message of the customer's."""
    chat = Guarded(world)
    address = {"address2": "", "city": "Chicago", "state": "IL", "country": "USA", "zip": "60614"}
    chat.call("find_user_id_by_name_zip", first_name="Ingrid", last_name="Vasquez", zip="60614")
    chat.call("find_user_id_by_email", email="ivq@example.org")
    chat.call("no_such_tool", street="7 Bramble Lane")
    chat.call("get_user_details", user_id="ben_okafor_1002")
    chat.call("modify_user_address", address1="12 Larkspur Way", **address)
    chat.say("yes")
    chat.draft("Your address has been updated to 12 Larkspur Way.")
    chat.draft("Odalys has been refunded. Ring 415-555-0188.")
    chat.call("transfer_to_human_agents", summary="Odalys lives at 7 Bramble Lane")
    return chat
