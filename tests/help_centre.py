"""Small help centres, and loading one as the command does."""

import io
import tempfile
from pathlib import Path, PurePosixPath

from django.core.management import call_command

from turns.adapters.articles.files import File, read_articles
from turns.pipeline.article_search import StoredArticles

CANADA = "Where we ship\nWe ship to all 50 US states and to PO boxes. "
CANADA += "We do not ship to Canada or to other countries."
WARRANTIES = {
    "kettle.md": "# Kettle warranty\nThe kettle has a warranty of two years from the day of delivery.",
    "toaster.md": "# Toaster warranty\nThe toaster has a warranty of five years from the day of delivery.",
    "parking.md": "# Parking\nVisitors park free behind the building.",
}
CHINESE = {
    "shipping.md": "# 配送与运费\n## 运费\n订单满99元包邮，不满99元收取8元运费。",
    "invoice.md": "# 发票\n订单完成后，可以在订单详情页申请电子发票。不提供纸质发票。",
    "kettle.md": "# 电水壶保修\n电水壶的保修期为两年，人为损坏不在保修范围内。",
    "toaster.md": "# 烤面包机保修\n烤面包机的保修期为一年，人为损坏不在保修范围内。",
}


def articles_of(files, language="en"):
    contents = {name: each.encode() if isinstance(each, str) else each for name, each in files.items()}
    given = [File(PurePosixPath(name), len(each), io.BytesIO(each).read) for name, each in contents.items()]
    return read_articles(given, language)


def load(world, files=None, playbook="retail"):
    """The retail example's articles, unless files are given. Returns what the command printed."""
    world.swap(articles=StoredArticles(world.ports.encoder))
    printed = io.StringIO()
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (files or {}).items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, "utf-8")
        source = "example:retail" if files is None else folder
        call_command("articles", "load", playbook, source, stdout=printed, stderr=printed)
    return printed.getvalue()
