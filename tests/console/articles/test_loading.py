import re

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.db import DatabaseError, transaction
from django.urls import reverse

from console.articles.loading import active_articles
from console.site.backups.carry_over import read_carry_over
from tests.help_centre import WARRANTIES, load
from turns.adapters.articles.index import texts_to_embed
from turns.pipeline import article_loads
from turns.store.articles import active_version, unembedded
from turns.store.models import ArticleVersion, AuditEntry, HelpCentreVersion, Job


class CountingEncoder:
    def __init__(self, name="counting"):
        self.name, self.texts = name, []

    def knows(self, text):
        return True

    def encode(self, texts):
        self.texts += texts
        return np.full((len(texts), 4), 0.5, np.float32)


def upload(client, files, **fields):
    uploads = [SimpleUploadedFile(name, text.encode()) for name, text in files.items()]
    return client.post("/articles/retail/upload/", {"uploads": uploads, **fields}, follow=True)


def ids():
    return [article.id for article in active_articles("retail")]


def test_a_restore_keeps_the_articles_that_were_loaded_since_the_backup(world):
    world.swap(encoder=(encoder := CountingEncoder()))
    load(world, WARRANTIES)
    with transaction.atomic():
        load(world, {"kettle.md": "---\naudience: staff\n---\nKettles are replaced without question."})
        with read_carry_over() as carry_over:
            transaction.set_rollback(True)
            carried = carry_over.help_centres
    assert active_version("retail").number == 1
    for each in carried * 2:
        each.activate_if_newer()
    [kettle] = active_articles("retail")
    assert (kettle.audience, unembedded(texts_to_embed([kettle]), encoder)) == ("staff", [])
    assert (active_version("retail").number, active_version("retail").encoder) == (2, "counting")


def test_a_load_embeds_only_what_changed_and_adds_a_version_only_then(world):
    world.swap(encoder=(encoder := CountingEncoder()))
    assert "Texts embedded: 20 of 20" in load(world, WARRANTIES)
    assert "Version 1 " in load(world, WARRANTIES)
    printed = load(world, {"kettle.md": WARRANTIES["kettle.md"], "parking.md": "Paid.", "logo.png": ""})
    assert "New: 0. Changed: 1. Removed: 1." in printed
    assert "logo.png" in printed
    assert (encoder.texts[20:], active_version("retail").number) == (["Parking\nPaid.", "paid"], 2)
    assert AuditEntry.objects.filter(act="articles").count() == 2


def test_a_bad_file_or_an_unknown_playbook_loads_nothing(world):
    load(world, WARRANTIES)
    with pytest.raises(CommandError, match=r"Nothing was loaded(.|\n)*deep/bad\.md: It has no text"):
        load(world, {"new.md": "Fine.", "deep/bad.md": ""})
    with pytest.raises(CommandError, match="no playbook named 'shop'"):
        load(world, WARRANTIES, "shop")
    assert (ids(), ArticleVersion.objects.count()) == (["kettle", "parking", "toaster"], 3)


def test_the_database_refuses_to_change_a_version(world):
    load(world, WARRANTIES)
    for rows, change in ((ArticleVersion, {"article_json": ""}), (HelpCentreVersion, {"count": 0})):
        with pytest.raises(DatabaseError), transaction.atomic():
            rows.objects.update(**change)


def test_an_upload_adds_to_the_articles_unless_it_is_to_replace_them(world, signed_in, supervisor):
    load(world, WARRANTIES)
    client = signed_in(supervisor)
    assert "New: 1. Changed: 0. Removed: 0." in upload(client, {"hours.txt": "Nine to five."}).text
    world.settle()
    refused = upload(client, {"good.md": "Fine.", "bad.zip": "no"}, replace="on")
    assert (refused.status_code, "bad.zip: It cannot be read" in refused.text, len(ids())) == (400, True, 4)
    upload(client, {"hours.txt": "Nine to five."}, replace="on")
    world.settle()
    page = client.get("/articles/retail/").text
    assert ids() == ["hours"]
    client.post(re.findall('action="([^"]+/load/[^"]+)"', page)[-1])
    world.settle()
    assert (ids(), active_version("retail").number) == (["kettle", "parking", "toaster"], 4)


@pytest.fixture
def uploader(world, signed_in, supervisor, monkeypatch):
    """A supervisor whose upload of three articles has run for one step."""
    world.swap(encoder=CountingEncoder())
    monkeypatch.setattr(article_loads, "STEP_SECONDS", -1)
    monkeypatch.setattr(article_loads, "ARTICLES_AT_ONCE", 2)
    client = signed_in(supervisor)
    assert "Loading articles: 0 of 3" in upload(client, WARRANTIES).text
    assert world.ports.encoder.texts == []
    world.run(Job.objects.get())
    return client


def test_an_upload_shows_progress_and_finishes_with_no_page_open(world, uploader, supervisor):
    assert ("2 of 3" in uploader.get("/articles/retail/progress/").text, ids()) == (True, [])
    world.settle()
    assert (ids(), active_version("retail").by) == (["kettle", "parking", "toaster"], supervisor.username)
    assert len(texts := world.ports.encoder.texts) == len(set(texts)) == 20
    assert uploader.get("/articles/retail/progress/")["HX-Redirect"] == "/articles/retail/"
    assert not Job.objects.exists()


def test_a_second_upload_keeps_the_one_that_is_still_loading(world, uploader):
    upload(uploader, {"hours.txt": "Nine to five."})
    world.settle()
    assert (ids(), active_version("retail").number) == (["hours", "kettle", "parking", "toaster"], 1)


def test_an_upload_does_not_undo_a_version_that_overtook_it(world, uploader):
    load(world, {"other.md": "Text."})
    world.settle()
    assert (ids(), Job.objects.exists()) == (["other"], False)
    assert "another version became active meanwhile" in uploader.get("/articles/retail/").text


def test_a_load_that_keeps_failing_needs_attention_and_resumes(world, uploader, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(CountingEncoder, "encode", lambda self, texts: 1 / 0)
        world.wait(minutes=1)
    assert "articles:retail ZeroDivisionError" in uploader.get(reverse("approvals:attention")).text
    world.wait(minutes=5)
    assert len(ids()) == 3


def test_another_encoder_searches_by_words_until_the_articles_are_loaded_again(world, signed_in, support):
    world.swap(encoder=CountingEncoder())
    load(world, WARRANTIES)
    world.swap(encoder=CountingEncoder("other"))
    assert "searched by words alone" in signed_in(support).get("/articles/retail/").text
    assert "Texts embedded: 20 of 20" in load(world, WARRANTIES)
    assert "searched by words alone" not in signed_in(support).get("/articles/retail/").text


def test_staff_search_all_articles_and_their_text_stays_text(world, signed_in, support):
    load(
        world, {"goodwill.txt": "---\naudience: staff\ntitle: <i>Goodwill\n---\nGive <b>goodwill</b> freely."}
    )
    client = signed_in(support)
    page = client.get("/articles/retail/", {"q": "goodwill"}).text
    assert "staff only" in page
    assert "For a customer, the search would find nothing." in page
    detail = client.get(re.search('href="([^"]+/text/[^"]+)"', page)[1]).text
    assert "<mark>Give &lt;b&gt;goodwill&lt;/b&gt; freely.</mark>" in detail
    assert not re.search("<[ib]>", page + detail)
