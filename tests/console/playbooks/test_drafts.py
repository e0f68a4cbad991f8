import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from console.playbooks.drafts import open_draft
from console.playbooks.models import DraftSave
from tests.console.conversations.pages import fields, words
from tests.console.playbooks.pages import COUNTER, STRICTER, active_source, post, save, url
from tests.core.playbook.tutorial import checked
from turns.core.lint.examples import example_warnings
from turns.core.playbook.document import MAX_CHARACTERS
from turns.store.models import AuditEntry

BROKEN = COUNTER.replace("read: get_order_details", "read: get_ordr_details").replace("approval:", "aproval:")


def line_of(source, word):
    return source[: source.index(word)].count("\n") + 1


def upload(client, content, **form):
    return client.post("/drafts/", {"file": SimpleUploadedFile("mine.yaml", content), **form})


def test_a_draft_is_kept_and_audited_and_changes_nothing_for_customers(drafter):
    save(drafter, "\n" + STRICTER + "  ")
    assert fields(drafter.get(url("draft")))["source"] == "\n" + STRICTER + "  "
    assert active_source() == COUNTER
    assert AuditEntry.objects.filter(act="draft", actor="engineer", subject="counter").count() == 1


def test_every_mistake_is_shown_at_its_line_and_the_draft_is_saved_all_the_same(drafter):
    typing = post(drafter, url("mistakes"), {"source": BROKEN})
    assert not DraftSave.objects.exists()
    assert save(drafter, BROKEN, then="dry_run").url == url("draft")
    for page in (typing, drafter.get(url("draft"))):
        assert "Did you mean <code>get_order_details</code>?" in page.text
        for word in ("get_ordr_details", "aproval"):
            assert f'data-line="{line_of(BROKEN, word)}"' in page.text
    assert f'id="L{line_of(BROKEN, "aproval")}" class="wrong"' in drafter.get(url("text", "d1")).text
    for page in ("dry_run", "review"):
        assert drafter.get(url(page, "d1")).url == url("text", "d1")


def test_a_draft_cannot_take_the_name_of_another_playbook(drafter):
    page = post(drafter, url("mistakes"), {"source": COUNTER.replace("name: counter", "name: retail")})
    assert "Line 2 This is a draft of counter , but it is named retail" in words(page)


def test_cases_are_offered_only_once_a_version_is_active(drafter):
    post(drafter, "/playbooks/bike_shop/draft/", {"source": "name: bike_shop", "after": 0})
    assert "/cases/?playbook=counter" in drafter.get("/playbooks/counter/").text
    unstarted = drafter.get("/playbooks/bike_shop/")
    assert (unstarted.status_code, "/cases/" in unstarted.text) == (200, False)


def test_markup_in_a_mistake_stays_text(drafter):
    page = post(drafter, url("mistakes"), {"source": COUNTER + "<img src=x>: 1"})
    assert "<code>&lt;img src=x&gt;</code>" in page.text


def test_of_two_people_editing_at_once_the_second_is_shown_the_difference_and_neither_loses_a_word(
    drafter, activator
):
    opened, mine = activator.get(url("draft")), COUNTER + "# mine\n"
    save(drafter, STRICTER)
    refused = save(activator, mine, opened)
    assert refused.status_code == 409
    assert "engineer saved draft 1 while you were editing" in words(refused)
    assert "<del>20</del>" in refused.text
    assert (fields(refused)["source"], open_draft("counter").source) == (mine, STRICTER)
    save(activator, mine, refused)
    assert [each.source for each in DraftSave.objects.order_by("number")] == [STRICTER, mine]


def test_a_double_click_saves_once(drafter):
    opened = drafter.get(url("draft"))
    assert [save(drafter, STRICTER, opened).status_code for _ in range(2)] == [302, 302]
    assert DraftSave.objects.count() == 1


def test_a_discarded_draft_stays_in_the_history_and_an_unseen_one_is_not_discarded(drafter):
    save(drafter, COUNTER + "# first\n")
    save(drafter, STRICTER)
    drafter.post(url("discard", "d1"))
    assert open_draft("counter").number == 2
    drafter.post(url("discard", "d2"))
    assert fields(drafter.get(url("draft")))["source"] == COUNTER
    assert fields(drafter.get(url("draft"), {"from": "d2"}))["source"] == STRICTER


def test_a_draft_that_a_later_version_has_overtaken_says_so(world, drafter):
    save(drafter, COUNTER + "# mine\n")
    warning = "Version 2 was activated after this draft was begun"
    assert "was activated after" not in words(drafter.get(url("draft")))
    world.load(STRICTER)
    for address in (url("draft"), url("playbook"), url("review", "d1")):
        assert warning in words(drafter.get(address))


def test_the_longest_playbook_fits_here_and_nowhere_else(drafter):
    longest = "]".ljust(MAX_CHARACTERS, "😀")
    assert save(drafter, longest).status_code == 302
    assert open_draft("counter").source == longest
    assert post(drafter, url("discard", "d1"), {"source": "x" * 70_000}).status_code == 413
    refused = save(drafter, "x" * 13 * MAX_CHARACTERS)
    assert refused.status_code == 413
    assert "200,000 characters" in words(refused)


@pytest.mark.parametrize(
    ("source", "cause"),
    [("x" * (MAX_CHARACTERS + 1), "over 200,000 characters"), ("a: 1\nb\0", "U+0000")],
    ids=["long", "nul"],
)
def test_a_text_that_cannot_be_stored_comes_back_whole_with_the_cause(drafter, source, cause):
    refused = save(drafter, source)
    assert (refused.status_code, fields(refused)["source"]) == (400, source)
    assert cause in words(refused)
    assert not DraftSave.objects.exists()


def test_a_file_as_windows_saves_it_reads_like_a_clean_one(drafter):
    source = STRICTER + f"# {'说明' * 12_000}\n"
    assert upload(drafter, source.replace("\n", "\r\n").encode("utf-8-sig")).url == url("draft")
    assert open_draft("counter").source == source


@pytest.mark.parametrize(
    ("content", "form", "cause"),
    [
        (COUNTER.encode("utf-16"), {"name": "counter"}, "mine.yaml:1: The file is not UTF-8"),
        ("format: 1\n# 说明".encode("gbk"), {}, "mine.yaml:2: The file is not UTF-8"),
        (b"", {}, "is empty"),
        (b"- a list", {}, "Give the playbook a name"),
        (b"name: ../Up", {}, "starts with a letter"),
    ],
    ids=["utf-16", "gbk", "empty", "nameless", "misnamed"],
)
def test_a_file_that_cannot_be_used_names_the_cause(drafter, content, form, cause):
    assert cause in words(upload(drafter, content, **form))
    assert not DraftSave.objects.exists()


@pytest.mark.parametrize("name", ["bikes", "null"])
def test_a_new_playbook_starts_from_a_text_without_mistakes(drafter, name):
    editor = drafter.post("/drafts/", {"name": name}, follow=True)
    assert "No mistakes" in words(editor)
    source = fields(editor)["source"]
    assert source.startswith("# yaml-language-server: $schema=http://testserver/playbooks/schema.json\n")
    assert not list(example_warnings(checked(source)))
    save(drafter, source, editor, name)
    assert f"{name} Not active Draft by engineer" in words(drafter.get("/playbooks/"))
