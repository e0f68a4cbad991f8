import pytest
from django.db.models import TextField
from django.db.models.functions import Cast

from console.widget.models import Site
from tests.console.widget.conftest import token_for
from tests.world import ADA
from turns.store.models import AuditEntry


@pytest.fixture
def console(world, signed_in, admin):
    return signed_in(admin)


def add(console, origins, name="Juniper"):
    return console.post("/sites/", {"name": name, "playbook": "retail", "origins": origins}, follow=True)


def test_a_new_site_gets_its_tag_and_sees_its_secret_once(console):
    page = add(console, "https://shop.example.com", name="<b>Juniper</b>")
    site = Site.objects.get()
    assert f'src="http://testserver/static/widget/widget.js" data-site="{site.id}"' in page.text
    assert site.secret in page.text
    assert "<b>" not in page.text
    assert site.secret not in console.get(f"/sites/{site.id}/").text
    assert site.secret not in str(list(Site.objects.values_list(Cast("secret", TextField()))))
    assert AuditEntry.objects.get(act="site").subject == site.id


def test_origins_are_kept_as_browsers_spell_them(console):
    add(
        console,
        " HTTPS://Shop.Example.com:443/\r\n\r\nhttp://[::1]:3000, https://例子.example\nhttps://shop.example.com",
    )
    spelled = ["https://shop.example.com", "http://[::1]:3000", "https://xn--fsqu00a.example"]
    assert Site.objects.get().allowed_origins == spelled


def test_what_is_no_origin_is_refused_and_kept_in_the_form(console):
    for typed in (
        "shop.example.com",
        "*",
        "https://*.example.com",
        "https://a.example/help",
        "https://a.example:x",
    ):
        page = add(console, typed)
        assert page.status_code == 400
        assert f"{typed} is not an origin" in page.text
    assert not Site.objects.exists()


def test_a_replaced_secret_works_until_it_is_revoked(console, site, visitor):
    old = token_for(site, ADA)
    ada = visitor().open(old)
    ada.say("Hello")
    page = console.post(f"/sites/{site.id}/secret/", follow=True)
    site.refresh_from_db()

    assert site.secret in page.text
    assert ada.ask().status_code == ada.call("session", thread=ada.thread, identity=old).status_code == 200
    console.post(f"/sites/{site.id}/old-secret/")
    assert ada.ask().status_code == 401
    assert ada.call("session", thread=ada.thread, identity=old).status_code == 400
    assert ada.open(token_for(site, ADA)).read()[0] == "Hello"


def test_switching_off_or_removing_an_origin_stops_open_chats(console, site, visitor):
    ada = visitor().open()
    console.post(f"/sites/{site.id}/switch/", {"to": "off"})
    assert ada.ask().status_code == 404
    console.post(f"/sites/{site.id}/switch/", {"to": "on"})
    assert ada.ask().status_code == 200
    console.post(f"/sites/{site.id}/", {"name": "Juniper", "origins": "https://new.example.com"})
    assert ada.ask().status_code == 403
    assert AuditEntry.objects.filter(act="site").count() == 3
