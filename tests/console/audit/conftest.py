import pytest

from tests.console.demo.browser.conftest import browser, page  # noqa: F401

WRONG, RIGHT = "13800138000", "13900139000"


@pytest.fixture
def submitted(world):
    """A lead that has reached the CRM with a wrong phone number."""
    chat = world.chat("leads")
    chat.say("想采购一批服务器", "单位在上海", "138 0013 8000", "确认")
    assert [effect.arguments["phone"] for effect in world.crm.ledger] == [WRONG]
    return chat


@pytest.fixture
def staff(transactional_db, world, supervisor, signed_in):
    world.eager = True
    return signed_in(supervisor)
