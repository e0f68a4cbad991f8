"""The stage in which the help articles were searched."""

from django.utils.translation import gettext as _

from traces.turn.report import Stage
from turns.core.contracts.articles import ArticleSearch


def search_stage(found: ArticleSearch) -> Stage:
    outcome = {
        "quote": _("One passage answers the question."),
        "offer": _("It is not certain which article answers the question."),
        "nothing": _("No article answers the question."),
    }
    return Stage(
        name="search",
        title=_("Search articles"),
        status="ran",
        says=outcome[found.verdict],
        detail={"search": found, "calls": found.calls, "fallback": found.fallback},
    )
