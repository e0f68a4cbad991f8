import re

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.db import DatabaseError, transaction

from console.articles import views
from console.articles.loading import active_articles
from console.site.backups.carry_over import read_carry_over
from tests.help_centre import WARRANTIES, load
from turns.store.articles import active_version, unembedded
from turns.store.models import ArticleVersion, AuditEntry, HelpCentreVersion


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
    assert (kettle.audience, unembedded([kettle], encoder)) == ("staff", [])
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
    refused = upload(client, {"good.md": "Fine.", "bad.zip": "no"}, replace="on")
    assert (refused.status_code, "bad.zip: It cannot be read" in refused.text, len(ids())) == (400, True, 4)
    page = upload(client, {"hours.txt": "Nine to five."}, replace="on").text
    assert ids() == ["hours"]
    client.post(re.findall('action="([^"]+/load/[^"]+)"', page)[-1])
    assert (ids(), active_version("retail").number) == (["kettle", "parking", "toaster"], 4)


@pytest.mark.parametrize("is_overtaken", [False, True])
def test_a_long_upload_shows_progress_and_takes_effect_at_its_end(
    world, signed_in, supervisor, monkeypatch, is_overtaken
):
    world.swap(encoder=CountingEncoder())
    monkeypatch.setattr(views, "STEP_SECONDS", -1)
    client = signed_in(supervisor)
    page = upload(client, {"long.md": "".join(f"## Part {n}\nText.\n" for n in range(60))}).text
    assert ("50 of 64 passages, titles and words are ready." in page, ids()) == (True, [])
    if is_overtaken:
        load(world, {"other.md": "Text."})
    client.post(re.search('action="([^"]+/load/[^"]+)"', page)[1])
    assert ids() == (["other"] if is_overtaken else ["long"])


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
