"""Store a playbook's help articles and their vectors, and read them back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from django.db import transaction

from turns.adapters.articles.index import texts_to_embed
from turns.adapters.articles.passages import Article
from turns.core.contracts.base import digest
from turns.core.contracts.encoder import Encoder, Vectors
from turns.core.contracts.inputs import Operator
from turns.core.reasons.audit import AuditReason
from turns.store.audit_log import audit
from turns.store.models import ArticleSet, ArticleVersion, AuditEntry, HelpCentreVersion, PassageVector
from turns.store.playbooks import lock_active

T = TypeVar("T")

_IDS_AT_ONCE = 500
_EMBEDDED_AT_ONCE = 50
_STORED_TYPE = "<f4"


@dataclass(frozen=True)
class HelpCentreCopy:
    """A version with its articles and vectors, to be stored in another database."""

    version: HelpCentreVersion
    articles: list[Article]
    vectors: list[PassageVector]

    @classmethod
    def of(cls, version: HelpCentreVersion) -> "HelpCentreCopy":
        articles = articles_in(version.articles_id)
        keys = {digest(version.encoder, text) for text in texts_to_embed(articles)}
        vectors = [row for ids in _batches(list(keys)) for row in PassageVector.objects.filter(id__in=ids)]
        return cls(version, articles, vectors)

    def activate_if_newer(self) -> None:
        """Writes no audit entry, since the original load has one."""
        own, last = self.version, active_version(self.version.playbook)
        if last and last.created_at >= own.created_at:
            return
        PassageVector.objects.bulk_create(self.vectors, _IDS_AT_ONCE, ignore_conflicts=True)
        HelpCentreVersion.objects.create(
            playbook=own.playbook,
            number=max(own.number, last.number + 1 if last else 1),
            articles_id=store_articles(own.playbook, self.articles),
            encoder=own.encoder,
            count=own.count,
            by=own.by,
        )


def active_version(playbook: str) -> HelpCentreVersion | None:
    return HelpCentreVersion.objects.filter(playbook=playbook).order_by("-number").first()


def active_number(playbook: str) -> int:
    version = active_version(playbook)
    return version.number if version else 0


def is_active(playbook: str, article_version: str) -> bool:
    version = active_version(playbook)
    holding = ArticleSet.objects.filter(versions__contains=article_version)
    return version is not None and holding.filter(id=version.articles_id).exists()


def article_version(version: str) -> Article | None:
    row = ArticleVersion.objects.filter(id=version).first()
    return row.article if row else None


def articles_in(article_set: str, part: slice = slice(None)) -> list[Article]:
    versions = ArticleSet.objects.get(id=article_set).versions.split()[part]
    rows = (row for ids in _batches(versions) for row in ArticleVersion.objects.filter(id__in=ids))
    return sorted((row.article for row in rows), key=lambda article: article.id)


def store_articles(playbook: str, articles: Sequence[Article]) -> str:
    """Returns the id of their set, which nothing reads until it is activated."""
    versions = sorted(article.version for article in articles)
    for batch in _batches(articles):
        rows = [ArticleVersion(id=each.version, article_json=each.model_dump_json()) for each in batch]
        ArticleVersion.objects.bulk_create(rows, ignore_conflicts=True)
    stored = ArticleSet(id=digest(playbook, versions), playbook=playbook, versions=" ".join(versions))
    ArticleSet.objects.bulk_create([stored], ignore_conflicts=True)
    return stored.id


def unembedded(wanted: Sequence[str], encoder: Encoder) -> list[str]:
    """The texts that this encoder can embed, and has not."""
    texts = {digest(encoder.name, text): text for text in wanted}
    for ids in _batches(list(texts)):
        for stored in PassageVector.objects.filter(id__in=ids).values_list("id", flat=True):
            del texts[stored]
    return [text for text in texts.values() if encoder.knows(text)]


def embed(texts: Sequence[str], encoder: Encoder) -> Iterator[int]:
    """Yields how many are stored so far. A load that is stopped keeps them for the next."""
    done = 0
    for batch in _batches(texts, _EMBEDDED_AT_ONCE):
        rows = [
            PassageVector(id=digest(encoder.name, text), vector=vector.astype(_STORED_TYPE).tobytes())
            for text, vector in zip(batch, encoder.encode(batch), strict=True)
        ]
        PassageVector.objects.bulk_create(rows, ignore_conflicts=True)
        yield (done := done + len(batch))


def vectors_of(articles: Sequence[Article], encoder: Encoder) -> Vectors | None:
    """A row for each text to embed, of zeros if it has no vector. None if no text has one."""
    keys = [digest(encoder.name, text) for text in texts_to_embed(articles)]
    vectors = None
    for start in range(0, len(keys), _IDS_AT_ONCE):
        ids = keys[start : start + _IDS_AT_ONCE]
        stored = dict(PassageVector.objects.filter(id__in=ids).values_list("id", "vector"))
        for at, key in enumerate(ids, start):
            if key in stored:
                row = np.frombuffer(stored[key], _STORED_TYPE)
                vectors = np.zeros((len(keys), len(row)), np.float32) if vectors is None else vectors
                vectors[at] = row
    return vectors


def activate_articles(article_set: str, encoder: Encoder | None, by: Operator) -> HelpCentreVersion:
    """The set's passages must be embedded. If it is active already, no version is added."""
    stored, name = ArticleSet.objects.get(id=article_set), encoder.name if encoder else ""
    with transaction.atomic():
        lock_active(stored.playbook)
        last = active_version(stored.playbook)
        if last and last.articles_id == article_set and name in ("", last.encoder):
            return last
        version = HelpCentreVersion.objects.create(
            playbook=stored.playbook,
            number=last.number + 1 if last else 1,
            articles=stored,
            encoder=name,
            count=len(stored.versions.split()),
            by=by.name,
        )
        audit(by, AuditEntry.Act.ARTICLES, stored.playbook, detail=AuditReason.VERSION(number=version.number))
    return version


def _batches(items: Sequence[T], size: int = _IDS_AT_ONCE) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
