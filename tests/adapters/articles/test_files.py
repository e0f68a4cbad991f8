import io
import re
import zipfile

import pytest

from tests.help_centre import articles_of
from turns.adapters.articles import files
from turns.adapters.articles.files import ArticleError, files_in_folder, files_in_zip, read_articles
from turns.adapters.articles.passages import MAX_PASSAGE

STAFF = """---
title: Café rules
audience: staff
url: https://help.example.com/a
---
We don’t refund over £5.
"""
ZENDESK = """<!DOCTYPE html><html><head><title>Returns – Acme</title><style>p {color: red}</style>
<link rel="canonical" href="https://help.example.com/hc/articles/1-returns"></head><body>
<header><nav><a href="/">Home</a></nav></header><main><article><header><h1 class="article-title">
  Returns
</h1><div class="article-author">Jo</div></header><div class="article-body">
<p>Send it back within <del>14</del> <strong>30</strong>&nbsp;days.<br>It costs $5<sup>1</sup>.</p>
<!-- draft --><script>alert(1)</script><p hidden>Secret</p><p>&nbsp;</p><h2>Steps</h2>
<ol><li><p>Pack it</p><ul><li>Use &lt;b&gt; tape</li></ul></li><li>Post it</li></ol></div>
<div class="article-votes">Was this article helpful?</div></article></main>
<footer>© Acme</footer></body></html>"""
INTERCOM = """<h1>Plans</h1><div class="intercom-interblocks-table"><table><tr><th>Plan</th><th>Fee</th></tr>
<tr><td><p class="no-margin">Basic</p></td><td><p>$0</p></td></tr></table></div>"""


def passages(article):
    return [article.passage(index) for index in range(len(article.passages))]


@pytest.mark.parametrize(
    "saved",
    [
        STAFF.encode("utf-8-sig"),
        STAFF.encode("utf-16"),
        STAFF.encode("cp1252"),
        STAFF.replace("\n", "\r\n"),
        STAFF.replace("\n", "\r"),
        STAFF.replace("\n", "  \n"),
        "\n\n" + STAFF,
        STAFF.replace("é", "e\u0301"),
        STAFF.replace(" ", "\xa0"),
        STAFF.replace("audience: staff", 'Audience: "Staff"'),
        STAFF.replace("audience: staff", "draft: true"),
        re.sub(": (.*)", r' = "\1"', STAFF).replace("---", "+++"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    [article] = articles_of({"team/rules.md": saved})
    assert [article] == articles_of({"team/rules.md": STAFF})
    assert (article.id, article.title, article.audience) == ("team/rules", "Café rules", "staff")
    assert passages(article) == ["We don’t refund over £5."]


@pytest.mark.parametrize("space", ["\xa0", "\u3000"])
def test_a_heading_or_list_may_be_marked_with_another_kind_of_space(space):
    [article] = articles_of({"a.md": "Hello.\n\n## Steps\n\n- Pack it\n- Post it".replace(" ", space)})
    assert passages(article) == ["Hello.", "Steps\n- Pack it\n- Post it"]


def test_a_chinese_help_centre_may_be_in_gb18030():
    [article] = articles_of({"运费.txt": "订单满99元包邮。".encode("gb18030")}, "zh")
    assert (article.title, article.text) == ("运费", "订单满99元包邮。")


def test_an_exported_page_is_read_without_what_surrounds_the_article():
    returns, plans = articles_of({"1.html": ZENDESK, "2.HTM": INTERCOM})
    assert (returns.title, returns.url) == ("Returns", "https://help.example.com/hc/articles/1-returns")
    assert passages(returns) == [
        "Send it back within 30 days.\nIt costs $5^1.",
        "Steps\n1. Pack it\n  - Use <b> tape\n2. Post it",
    ]
    assert (plans.title, passages(plans)) == ("Plans", ["- Plan: Basic; Fee: $0"])


def test_a_long_list_repeats_its_heading_and_introduction_in_every_passage():
    items = [f"- item number {number} of the list" for number in range(60)]
    [article] = articles_of({"a.md": "# A\n## Returns\nWe do **not** accept:\n" + "\n".join(items)})
    assert len(passages(article)) > 2
    assert all(each.startswith("Returns\nWe do not accept:\n- ") for each in passages(article))
    assert [line for each in passages(article) for line in each.splitlines()[2:]] == items


@pytest.mark.parametrize("text", ["A short sentence is here. " * 90, "word " * 400, "字" * 2000])
def test_long_text_is_split_with_nothing_lost(text):
    [article] = articles_of({"a.txt": text})
    assert max(map(len, passages(article))) <= MAX_PASSAGE
    assert "".join(passages(article)).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (STAFF.replace("staff", "internal"), "Write `customers` or `staff`"),
        (STAFF.replace(" staff", ""), "Write `customers` or `staff`"),
        (STAFF.replace("audience", "audiance"), "Did you mean `audience`"),
        (STAFF.replace("\n---\n", "\n"), "no closing line"),
        (STAFF.replace("Café rules", "Café: rules"), "front matter cannot be read"),
        (STAFF.replace("staff", "[staff]"), "front matter cannot be read"),
        (STAFF.replace("https://help.example.com/a", "javascript:alert(1)"), "https://"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "Save it as UTF-8"),
        ("# Only a title", "no text"),
        ("x" * (2**20 + 1), "larger than 1 MB"),
    ],
    ids=range(10),
)
def test_every_file_that_cannot_be_read_is_named_with_the_cause(content, why):
    with pytest.raises(ArticleError) as raised:
        articles_of({"a.md": content, "good.md": "Fine.", "b.md": content})
    assert [each.partition(":")[0] for each in raised.value.problems] == ["a.md", "b.md"]
    assert why in raised.value.problems[0]


def test_two_files_cannot_share_an_id_and_the_count_is_limited(monkeypatch):
    with pytest.raises(ArticleError, match=r"a\.txt: It would have the same id as a\.md"):
        articles_of({"a.md": "One.", "a.txt": "Two."})
    monkeypatch.setattr(files, "MAX_ARTICLES", 1)
    with pytest.raises(ArticleError, match="at most 1 articles"):
        articles_of({"a.md": "One.", "b.md": "Two."})


def test_a_zip_file_reads_like_the_folder_that_it_was_made_from(tmp_path):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name in (
            "help/a.md",
            "help/deep/b.txt",
            "help/.git/c.md",
            "help/logo.png",
            "__MACOSX/help/._a.md",
        ):
            archive.writestr(name, "Text.")
        archive.extractall(tmp_path)
    zipped = read_articles(files_in_zip(stream, "help.zip"), "en")
    assert zipped == read_articles(files_in_folder(tmp_path / "help"), "en")
    assert [article.id for article in zipped] == ["a", "deep/b"]
