from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from console.articles.forms import MAX_UPLOAD_MB, UploadForm
from console.articles.loading import changes_from_active
from console.playbooks.views.permissions import activators_only, readers_only
from console.site.middleware import LargeBody
from traces.highlights import HighlightedText
from turns.adapters.articles.passages import Article
from turns.adapters.articles.search import best_passages, search
from turns.core.contracts.articles import ArticleQuery
from turns.core.engine.article_questions import MAX_QUESTION
from turns.pipeline.article_loads import is_overtaken, running_load, start_load
from turns.pipeline.article_search import index_of
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of
from turns.store import articles as store
from turns.store.models import ArticleSet, HelpCentreVersion
from turns.store.playbooks import active_names

PAGE = 50
RESULTS = 10
VERSIONS_SHOWN = 10
_SKIPPED_SHOWN = 5


def _too_large(request: HttpRequest) -> HttpResponse:
    detail = _("Nothing was loaded. An upload takes at most %(limit)d MB. Leave the images out.")
    context = {"status": 413, "title": _("Too large"), "detail": detail % {"limit": MAX_UPLOAD_MB}}
    return HttpResponse(render_to_string("error.html", context), status=413)


@require_safe
@login_required
@readers_only
def first_playbook(request: HttpRequest) -> HttpResponse:
    names = active_names()
    loaded = (name for name in names if store.active_version(name))
    if name := next(loaded, next(iter(names), None)):
        return redirect("articles:list", name)
    return redirect("playbooks:list")


@require_safe
@login_required
@readers_only
def article_list(request: HttpRequest, name: str) -> HttpResponse:
    return _page(request, name, UploadForm(name))


@LargeBody(MAX_UPLOAD_MB * 2**20, _too_large)
@require_POST
@login_required
@activators_only
def upload(request: HttpRequest, name: str) -> HttpResponse:
    if name not in active_names():
        raise Http404
    form, replaces = UploadForm(name, request.POST, request.FILES), store.active_number(name)
    if not form.is_valid():
        return _page(request, name, form, status=400)
    if form.skipped:
        said = _("Files skipped because they are not Markdown, HTML or text (%(count)d): %(names)s")
        names = ", ".join(form.skipped[:_SKIPPED_SHOWN])
        messages.warning(request, said % {"count": len(form.skipped), "names": names})
    return _start(request, name, form.articles, replaces)


@require_POST
@login_required
@activators_only
def load(request: HttpRequest, name: str, article_set: str, replaces: int) -> HttpResponse:
    """Goes back to an earlier version, or embeds the active one with another encoder."""
    get_object_or_404(ArticleSet, id=article_set, playbook=name)
    return _start(request, name, store.articles_in(article_set), replaces)


@require_safe
@login_required
@readers_only
def progress(request: HttpRequest, name: str) -> HttpResponse:
    if running := running_load(name):
        return render(request, "articles/progress.html", {"load": running})
    return HttpResponseClientRedirect(reverse("articles:list", args=[name]))


@require_safe
@login_required
@readers_only
def article_detail(request: HttpRequest, name: str, version: str) -> HttpResponse:
    if (article := store.article_version(version)) is None:
        raise Http404
    spans = (each for each in article.passages if str(each[-1][0]) == request.GET.get("passage"))
    text = HighlightedText(text=article.text, spans=next(spans, ()))
    return render(request, "articles/detail.html", {"name": name, "article": article, "text": text})


def _start(request: HttpRequest, name: str, articles: list[Article], replaces: int) -> HttpResponse:
    if replaces != store.active_number(name):
        messages.error(request, _("Nothing was loaded, because another version became active meanwhile."))
    else:
        said = _("Articles received. New: %(added)d. Changed: %(changed)d. Removed: %(removed)d.")
        messages.success(request, said % vars(changes_from_active(name, articles)))
        start_load(store.store_articles(name, articles), replaces, operator_of(request.user), site_ports())
    return redirect("articles:list", name)


def _page(request: HttpRequest, name: str, form: UploadForm, status: int = 200) -> HttpResponse:
    if name not in (names := active_names()):
        raise Http404
    running = running_load(name)  # before the versions, so that a load which ends meanwhile is still polled
    versions = list(HelpCentreVersion.objects.filter(playbook=name).order_by("-number")[:VERSIONS_SHOWN])
    question = request.GET.get("q", "").strip()[:MAX_QUESTION]
    context: dict[str, object] = {
        "name": name,
        "names": names,
        "form": form,
        "versions": versions,
        "q": question,
        "load": running,
        "is_overtaken": is_overtaken(name),
    }
    if versions:
        encoder, query = site_ports().encoder, ArticleQuery(text=question)
        context["needs_embedding"] = encoder and encoder.name != versions[0].encoder
        if question:
            index = index_of(versions[0], encoder, for_staff=True)
            audiences = {article.id: article.audience for article in index.articles}
            context["results"] = [
                (each, audiences[each.article]) for each in best_passages(index, query, RESULTS)
            ]
            context["for_customers"] = search(index_of(versions[0], encoder), query)
        else:
            articles = store.articles_in(versions[0].articles_id)
            context["page"] = Paginator(articles, PAGE).get_page(request.GET.get("page"))
    return render(request, "articles/list.html", context, status=status)
