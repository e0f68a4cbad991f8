import csv
import io
import re
from html import unescape


def rows_behind(client, url):
    """What the export button of a figure's page gives."""
    [address] = re.findall(r'href="([^"]+)">Export as CSV', client.get(url).text)
    content = b"".join(client.get(unescape(address)).streaming_content)
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
