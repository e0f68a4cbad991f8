"""Small help centres."""

import io
from pathlib import PurePosixPath

from turns.adapters.articles.files import File, read_articles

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
