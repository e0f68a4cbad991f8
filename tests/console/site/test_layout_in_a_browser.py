import pytest
from playwright.sync_api import expect

from console.models import Key
from tests.cast import PASSWORD
from tests.console.demo.browser.conftest import browser, page  # noqa: F401

pytestmark = pytest.mark.browser


@pytest.fixture
def console(live_server, admin, page):  # noqa: F811
    page.goto(f"{live_server.url}/stand-in/")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(f"{live_server.url}/stand-in/")
    return page


def test_keys_move_among_rows_and_open_one(console):
    for key in ["j", "j", "j", "k", "j", "Enter"]:
        console.keyboard.press(key)
    console.wait_for_url("**/?row=2")
    console.keyboard.press("?")
    expect(console.get_by_role("dialog")).to_contain_text("Next row")


def test_keys_do_nothing_while_typing(console):
    console.get_by_label("Note").press_sequentially("jk?")
    expect(console.get_by_label("Note")).to_have_value("jk?")
    expect(console.get_by_role("dialog")).to_be_hidden()


def test_the_navigation_is_a_sidebar_where_there_is_room_and_a_menu_elsewhere(console):
    users, menu = console.get_by_role("link", name="Users"), console.get_by_role("button", name="Menu")
    expect(users).to_be_visible()
    expect(menu).to_be_hidden()
    console.set_viewport_size({"width": 375, "height": 700})
    expect(users).to_be_hidden()
    menu.click()
    expect(console.get_by_role("button", name="Sign out")).to_be_in_viewport()
    users.click()
    console.wait_for_url("**/users/")


def test_a_conflict_is_swapped_in(console):
    console.get_by_text("Conflict").click()
    expect(console.locator("#answer")).to_have_text("Already decided")


@pytest.mark.parametrize(("button", "words"), [("Crash", "server's log"), ("Missing", "nothing at this")])
def test_a_failure_is_shown_and_leaves_the_page_alone(console, button, words):
    console.get_by_text(button).click()
    expect(console.get_by_role("alert")).to_contain_text(words)
    expect(console.locator("#answer")).to_have_text("Untouched")


def test_a_lost_connection_is_shown_until_the_request_gets_through(console):
    console.context.set_offline(True)
    console.get_by_text("Conflict").click()
    expect(console.get_by_role("alert")).to_contain_text("did not answer")
    console.context.set_offline(False)
    console.get_by_text("Conflict").click()
    expect(console.get_by_role("alert")).to_be_hidden()


def test_an_expired_session_leads_to_the_whole_sign_in_page(console):
    console.context.clear_cookies(name="warrant_session")
    console.get_by_text("Conflict").click()
    console.wait_for_url("**/sign-in/?next=/stand-in/")


def test_revoking_a_key_asks_first(console):
    _, secret = Key.objects.issue("shop")
    console.get_by_role("link", name="API keys").click()
    console.wait_for_load_state()
    console.once("dialog", lambda question: question.dismiss())
    console.get_by_role("button", name="Revoke").click()
    assert Key.objects.find(secret)
    console.once("dialog", lambda question: question.accept())
    console.get_by_role("button", name="Revoke").click()
    expect(console.get_by_text("Revoked shop.")).to_be_visible()
    assert not Key.objects.find(secret)


def test_the_api_reference_works_under_the_content_policy(console, live_server):
    console.goto(f"{live_server.url}/api/v1/docs/")
    console.get_by_text("/api/v1/caller/").first.click()
    expect(console.get_by_role("button", name="Try it out")).to_be_visible()


def test_a_long_name_leaves_its_rows_controls_in_view(console, support, live_server):
    support.username = "w" * 150
    support.save()
    Key.objects.issue("k" * 100, support)
    for path, button in (("users", "Deactivate"), ("keys", "Revoke")):
        console.goto(f"{live_server.url}/{path}/")
        expect(console.get_by_role("button", name=button)).to_be_in_viewport(ratio=1)


def test_a_double_click_and_a_reload_make_one_key(console, live_server):
    console.goto(f"{live_server.url}/keys/")
    console.get_by_label("Name").fill("shop")
    console.get_by_role("button", name="Create key").dblclick()
    secret = console.locator(".select-all").inner_text()
    console.reload()
    expect(console.locator(".select-all")).to_have_text(secret)
    assert Key.objects.get() == Key.objects.find(secret)
