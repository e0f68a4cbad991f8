"""Turn HTML into lines of plain text. Markdown is rendered to HTML first, so both read alike."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement
from markdown_it import MarkdownIt

from turns.adapters.articles.passages import Line

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = frozenset(
    (
        *("p", "div", "section", "article", "main", "header", "blockquote", "pre", "figure", "figcaption"),
        *("ul", "ol", "li", "dl", "dt", "dd", "details", "summary", "table", "hr", "br", *_HEADINGS),
    )
)
# What a reader of the page does not see as part of the article. Struck-out text would read as current.
_NOT_CONTENT = (
    "head, script, style, template, noscript, svg, iframe, form, button, nav, footer, del, s, strike, "
    '[hidden], [aria-hidden="true"], [style*="display:none" i], [style*="display: none" i], '
    ".article-votes, .article-comments, .article-relatives, .article-author, .intercom-reaction-picker"
)
_CONTENT = (".article-body", "article", "main", "body")
# Control characters, and those that hide text or reverse its direction.
_INVISIBLE = re.compile(r"[\0-\b\x0e-\x1b\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    title: str = ""
    url: str = ""
    audience: str = ""


def read_markdown(text: str) -> Page:
    soup = BeautifulSoup(_MARKDOWN.render(text), "html.parser")
    _drop_hidden(soup)
    return Page(list(_lines(soup)))


def read_plain_text(text: str) -> Page:
    paragraphs: list[str] = []
    previous = ""
    for line in map(squeezed, text.splitlines()):
        # A line that starts in lower case continues a sentence that an editor wrapped.
        if previous and line[:1].islower():
            paragraphs[-1] += f" {line}"
        elif line:
            paragraphs.append(line)
        previous = line
    return Page([Line(each) for each in paragraphs])


def read_html(text: str) -> Page:
    soup = BeautifulSoup(text, "html.parser")
    title = soup.select_one("article h1, main h1") or soup.select_one("h1") or soup.select_one("title")
    link, audience = soup.select_one('link[rel="canonical"]'), soup.select_one('meta[name="audience" i]')
    named = _text(title) if title else ""
    _drop_hidden(soup)
    content = next((found[0] for each in _CONTENT if len(found := soup.select(each)) == 1), soup)
    url = str(link.get("href", "")) if link else ""
    return Page(list(_lines(content)), named, url, str(audience.get("content", "")) if audience else "")


def _drop_hidden(soup: BeautifulSoup) -> None:
    for element in soup.select(_NOT_CONTENT):
        element.extract()


def _lines(parent: Tag) -> Iterator[Line]:
    inline: list[str] = []
    for child in parent.children:
        if isinstance(child, Tag) and (child.name in _BLOCKS or child.find(_BLOCKS)):
            if text := squeezed("".join(inline)):
                yield Line(text)
            inline = []
            yield from _block(child)
        else:
            inline.append(_inline(child))
    if text := squeezed("".join(inline)):
        yield Line(text)


def _block(element: Tag) -> Iterator[Line]:
    if element.name in (*_HEADINGS, "summary"):
        if text := _text(element):
            yield Line(text, int(element.name[1]) if element.name in _HEADINGS else len(_HEADINGS))
    elif element.name == "table" and not element.find(("table", *_HEADINGS)):
        yield from map(Line, _rows(element))
    elif element.name in ("ul", "ol"):
        yield from _items(element)
    elif element.name == "pre":
        yield from (Line(text) for each in element.get_text().splitlines() if (text := squeezed(each)))
    else:
        yield from _lines(element)


def _items(listing: Tag) -> Iterator[Line]:
    start = str(listing.get("start", ""))
    number = int(start) if start.isdecimal() and len(start) < 6 else 1
    for item in listing.find_all(True, recursive=False):
        marker = ""
        if item.name == "li":
            marker, number = f"{number}. " if listing.name == "ol" else "- ", number + 1
        for position, line in enumerate(_block(item)):
            indent = marker if marker and not position else "  "
            yield line if line.level else Line(indent + line.text)


def _rows(table: Tag) -> Iterator[str]:
    """Each row names its columns, so that it can be quoted without the rest of the table."""
    rows = [own for row in table.find_all("tr") if (own := row.find_all(("td", "th")))]
    has_header = len(rows) > 1 and all(cell.name == "th" for cell in rows[0])
    header = [_text(cell) for cell in rows[0]] if has_header else []
    for row in rows[has_header:]:
        cells = [_text(cell) for cell in row]
        if len(cells) == len(header):
            named = (f"{name}: {cell}" if name else cell for name, cell in zip(header, cells, strict=True))
            yield "- " + "; ".join(named)
        elif any(cells):
            yield "- " + " | ".join(cells)


def _inline(node: PageElement) -> str:
    if not isinstance(node, Tag):
        return str(node) if type(node) is NavigableString else ""  # its subclasses are comments and the like
    text = "".join(map(_inline, node.children))
    if node.name == "sup":
        return f"^{text}"  # or a footnote's number would join the amount before it
    return f" {text} " if node.name in _BLOCKS else text


def _text(element: Tag) -> str:
    return squeezed(_inline(element))


def squeezed(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())
