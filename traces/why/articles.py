"""Shows a quoted passage in the version of its article that was searched."""

from django.utils.translation import gettext as _

from traces.highlights import HighlightedText
from traces.why.chain import Source
from turns.adapters.articles.passages import Article
from turns.core.contracts.articles import ArticlePassage
from turns.core.values.masking import agree_where_shown
from turns.store.articles import article_version, is_active


def is_in_article(passage: ArticlePassage, article: Article) -> bool:
    return agree_where_shown("\n".join(article.text[slice(*span)] for span in passage.spans), passage.text)


def article_source(found: Source, passage: ArticlePassage, playbook: str) -> Source:
    article = article_version(passage.version)
    if article is None or not is_in_article(passage, article):
        return found.replace(kind="break", says=_("The record has no article that holds the quoted passage."))
    says = (
        _("From the article “%(title)s”.")
        if is_active(playbook, passage.version)
        else _("From the article “%(title)s”, as it stood then. It has since been changed or removed.")
    )
    words = HighlightedText(text=article.text, spans=passage.spans)
    return found.replace(kind="article", says=says % {"title": article.title}, words=words)
