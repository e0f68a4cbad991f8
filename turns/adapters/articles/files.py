"""Read a help centre's files, from a folder or a ZIP file. One bad file fails them all."""

import re
import tomllib
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast, get_args

import charset_normalizer
from rapidfuzz.distance import DamerauLevenshtein
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from turns.adapters.articles.markup import Page, read_html, read_markdown, read_plain_text, squeezed
from turns.adapters.articles.passages import Article, Audience, Line, split
from turns.core.contracts.base import Language
from turns.core.reasons.articles import ArticleReason
from turns.core.reasons.general import GeneralReason

MAX_ARTICLES = 10_000
MAX_PASSAGES = 60_000
MAX_FILE_MB = 1
MAX_TOTAL_MB = 100
MAX_NAME = 200  # characters of an id or a title

READERS: dict[str, Callable[[str], Page]] = {
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".html": read_html,
    ".htm": read_html,
    ".txt": read_plain_text,
}
# Windows-1252's "don’t" is valid GB18030 too, so an English help centre is never read as that.
_ENCODINGS = {"en": ["utf_8", "utf_16", "cp1252"], "zh": ["utf_8", "utf_16", "gb18030"]}
_OPENS_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?=\s*(?:#.*\n\s*)?[\w\"' -]{1,40}[:=：])")
# Markdown and YAML need a plain space after "##", "-" or "key:". Pasted text often has another kind.
_OTHER_SPACE = re.compile(r"(?<=\S)[\xa0\u2000-\u200a\u202f\u3000]")
_URL = re.compile(r"https?://[^\s/<>\"]+[^\s<>\"]{0,1000}", re.IGNORECASE)


class ArticleError(Exception):
    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    size: int
    read: Callable[[], bytes]

    @property
    def is_article(self) -> bool:
        return self.path.suffix.lower() in READERS


def files_in_folder(folder: Path) -> Iterator[File]:
    for path in sorted(folder.iterdir()):
        if _is_hidden(path.name):
            continue
        if path.is_dir():
            inner = () if path.is_symlink() else files_in_folder(path)
            yield from (File(path.name / each.path, each.size, each.read) for each in inner)
        else:
            yield File(PurePosixPath(path.name), path.lstat().st_size, partial(_read_file, path))


def files_in_zip(stream: IO[bytes], name: str) -> list[File]:
    """A folder that holds everything is left out of the paths, as it is when that folder is loaded."""
    try:
        archive = zipfile.ZipFile(stream)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise ArticleError(
            GeneralReason.ABOUT(subject=name, why=ArticleReason.UNREADABLE(why=error))
        ) from None
    paths = {each: PurePosixPath(each.filename.replace("\\", "/")) for each in archive.infolist()}
    kept = {
        i: path.parts for i, path in paths.items() if not (i.is_dir() or any(map(_is_hidden, path.parts)))
    }
    is_wrapped = len({parts[:1] for parts in kept.values()}) == 1 and all(len(p) > 1 for p in kept.values())
    return [
        File(PurePosixPath(*parts[is_wrapped:]), info.file_size, partial(_read_entry, archive, info))
        for info, parts in kept.items()
    ]


def read_articles(files: Iterable[File], language: Language) -> list[Article]:
    """Raises ArticleError, which names every file that cannot be read."""
    wanted = [file for file in files if file.is_article]
    if not wanted:
        raise ArticleError(ArticleReason.NONE_FOUND())
    if len(wanted) > MAX_ARTICLES:
        raise ArticleError(ArticleReason.TOO_MANY(limit=f"{MAX_ARTICLES:,}"))
    if sum(min(file.size, MAX_FILE_MB * 2**20) for file in wanted) > MAX_TOTAL_MB * 2**20:
        raise ArticleError(ArticleReason.FILES_TOO_LARGE(limit=MAX_TOTAL_MB))
    articles, problems, by_id = [], [], dict[str, File]()
    for file in wanted:
        try:
            articles.append(article := _read_article(file, language))
            if (first := by_id.setdefault(article.id, file)) is not file:
                raise ArticleError(ArticleReason.SAME_ID(other=first.path))
        except ArticleError as error:
            problems.append(GeneralReason.ABOUT(subject=squeezed(str(file.path)), why=error.problems[0]))
    if problems:
        raise ArticleError(*problems)
    return articles


def check_size(articles: list[Article]) -> None:
    if len(articles) > MAX_ARTICLES:
        raise ArticleError(ArticleReason.TOO_MANY(limit=f"{MAX_ARTICLES:,}"))
    if sum(len(article.passages) for article in articles) > MAX_PASSAGES:
        raise ArticleError(ArticleReason.TOO_MUCH_TEXT(limit=f"{MAX_PASSAGES:,}"))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _read_file(path: Path) -> bytes:
    if path.exists() and not path.is_file():
        return b""  # opening a pipe would wait for ever
    with path.open("rb") as stream:
        return stream.read(MAX_FILE_MB * 2**20 + 1)


def _read_entry(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    with archive.open(info.filename) as stream:
        return stream.read(MAX_FILE_MB * 2**20 + 1)


def _read_article(file: File, language: Language) -> Article:
    name = unicodedata.normalize("NFC", str(file.path.with_suffix("")))
    if len(name) > MAX_NAME or not name.isprintable():
        raise ArticleError(ArticleReason.BAD_NAME(limit=MAX_NAME))
    try:
        stated, body = _front_matter(_text_of(file, language))
        page = READERS[file.path.suffix.lower()](body)
    except RecursionError:
        raise ArticleError(ArticleReason.TOO_DEEP()) from None
    title, lines = _title_and_body(stated.get("title") or page.title, page.lines)
    title = title or squeezed(re.sub("[-_]", " ", PurePosixPath(name).name)).capitalize() or name
    text, passages = split(lines)
    url = stated.get("url") or (page.url if _URL.fullmatch(page.url) else None)
    audience = stated.get("audience", page.audience or "customers").lower()
    if audience not in get_args(Audience):
        raise ArticleError(ArticleReason.AUDIENCE(value=audience[:40]))
    if url and not _URL.fullmatch(url):
        raise ArticleError(ArticleReason.URL())
    if len(title) > MAX_NAME:
        raise ArticleError(ArticleReason.TITLE_TOO_LONG(limit=MAX_NAME))
    if not passages:
        raise ArticleError(ArticleReason.EMPTY())
    audience = "staff" if stated.get("draft", "").lower() in ("true", "yes") else audience
    return Article(
        id=name, title=title, url=url, audience=cast(Audience, audience), text=text, passages=passages
    )


def _text_of(file: File, language: Language) -> str:
    try:
        content = file.read()
    except (OSError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise ArticleError(ArticleReason.UNREADABLE(why=getattr(error, "strerror", None) or error)) from None
    if len(content) > MAX_FILE_MB * 2**20:
        raise ArticleError(ArticleReason.FILE_TOO_LARGE(limit=MAX_FILE_MB))
    decoded = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS[language]).best()
    if decoded is None or "\0" in str(decoded):
        raise ArticleError(ArticleReason.NOT_TEXT())
    text = re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", str(decoded).lstrip("\ufeff")))
    return _OTHER_SPACE.sub(" ", text)


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    """Whatever is doubtful is refused: a misread `audience` would show a staff article to customers."""
    opening = _OPENS_FRONT_MATTER.match(text)
    if opening is None:
        return {}, text
    closing = re.compile(rf"^{re.escape(opening[1])}[ \t]*$", re.MULTILINE).search(text, opening.end())
    if closing is None:
        raise ArticleError(ArticleReason.FRONT_MATTER_OPEN())
    source = text[opening.end() : closing.start()]
    try:
        fields = tomllib.loads(source) if opening[1] == "+++" else YAML(typ="base", pure=True).load(source)
    except (YAMLError, tomllib.TOMLDecodeError):
        fields = None
    if not isinstance(fields, dict):
        raise ArticleError(ArticleReason.FRONT_MATTER())
    stated = {}
    for key, value in fields.items():
        name = str(key).lower()
        if 0 < DamerauLevenshtein.distance(name, "audience") <= 2:
            raise ArticleError(ArticleReason.MISSPELT(name=name))
        if name in ("title", "url", "audience", "draft"):
            if isinstance(value, list | dict) or name in stated:
                raise ArticleError(ArticleReason.FRONT_MATTER())
            stated[name] = squeezed(str(value))
    return stated, text[closing.end() :]


def _title_and_body(title: str, lines: list[Line]) -> tuple[str, list[Line]]:
    if lines and (lines[0].text == title or (lines[0].level == 1 and not title)):
        return lines[0].text, lines[1:]
    return title, lines
