"""Embed uploaded articles in a job, so that no browser or proxy has to wait for it."""

import time
from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from django.db import transaction

from turns.adapters.articles.index import texts_to_embed
from turns.adapters.memory import release_free_memory
from turns.core.contracts.encoder import Encoder
from turns.core.contracts.inputs import Operator
from turns.pipeline.ports import Ports
from turns.pipeline.submit import wake_workers
from turns.store import articles as store
from turns.store.jobs import schedule
from turns.store.models import ArticleLoad, ArticleSet, Job
from turns.store.playbooks import lock_active

ARTICLES_AT_ONCE = 10
STEP_SECONDS = 5  # after which the job gives up its thread, so that a worker can stop


def start_load(article_set: str, replaces: int, by: Operator, ports: Ports) -> None:
    """It takes the place of any load that the playbook has."""
    stored, now = ArticleSet.objects.get(id=article_set), ports.now()
    with transaction.atomic():
        lock_active(stored.playbook)
        ArticleLoad(
            playbook=stored.playbook,
            articles=stored,
            replaces=replaces,
            count=len(stored.versions.split()),
            done=0,
            by_id=by.id,
            by=by.name,
        ).save()
        due = schedule(None, Job.Kind.ARTICLES, stored.playbook, now, now)
        transaction.on_commit(partial(wake_workers, due, ports))


def running_load(playbook: str) -> ArticleLoad | None:
    return ArticleLoad.objects.filter(playbook=playbook, replaces=store.active_number(playbook)).first()


def is_overtaken(playbook: str) -> bool:
    """The active version came from elsewhere while a load ran, which ended that load."""
    return ArticleLoad.objects.filter(playbook=playbook, replaces=store.active_number(playbook) - 1).exists()


def continue_load(job: Job, ports: Ports) -> timedelta | None:
    deadline = time.monotonic() + STEP_SECONDS
    while load := running_load(job.subject):
        if ports.encoder and load.done < load.count:
            _embed_next(load, ports.encoder)
            if time.monotonic() > deadline:
                return timedelta()
        else:
            _finish(load, ports.encoder)
    release_free_memory()
    return None


def _embed_next(load: ArticleLoad, encoder: Encoder) -> None:
    done = min(load.done + ARTICLES_AT_ONCE, load.count)
    articles = store.articles_in(load.articles_id, slice(load.done, done))
    _embed([text for article in articles for text in article.titled_passages], encoder)
    ArticleLoad.objects.filter(playbook=load.playbook, articles=load.articles_id).update(done=done)


def _finish(load: ArticleLoad, encoder: Encoder | None) -> None:
    if encoder:
        # Which words get a vector depends on all the articles.
        _embed(texts_to_embed(store.articles_in(load.articles_id)), encoder)
    with transaction.atomic():
        lock_active(load.playbook)
        if (latest := running_load(load.playbook)) and latest.articles_id == load.articles_id:
            store.activate_articles(latest.articles_id, encoder, Operator(id=latest.by_id, name=latest.by))
            latest.delete()


def _embed(texts: Sequence[str], encoder: Encoder) -> None:
    for _ in store.embed(store.unembedded(texts, encoder), encoder):
        pass
