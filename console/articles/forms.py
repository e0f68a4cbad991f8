from pathlib import PurePosixPath
from typing import IO, Any, cast

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from console.articles.loading import latest_articles
from turns.adapters.articles.files import READERS, ArticleError, File, check_size, files_in_zip, read_articles
from turns.adapters.articles.passages import Article
from turns.store import playbooks
from turns.translation import translate_reason

MAX_UPLOAD_MB = 20
_MAX_PROBLEMS_SHOWN = 50


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class UploadForm(forms.Form):
    uploads = forms.Field(
        label=_("Files"),
        widget=_FilesInput({"accept": ",".join([*READERS, ".zip"])}),
        help_text=_("Up to 100 Markdown, HTML or text files, or a ZIP file of a folder. At most 20 MB."),
    )
    replace = forms.BooleanField(label=_("Remove the articles that are not in this upload"), required=False)

    def __init__(self, playbook: str, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.playbook = playbook
        self.articles: list[Article] = []
        self.skipped: list[str] = []

    def clean(self) -> None:
        if self.errors:
            return
        try:
            files = [file for upload in self.cleaned_data["uploads"] for file in _files_in(upload)]
            uploaded = read_articles(files, playbooks.active(self.playbook).playbook.language)
            kept = [] if self.cleaned_data["replace"] else latest_articles(self.playbook)
            self.articles = list({article.id: article for article in (*kept, *uploaded)}.values())
            check_size(self.articles)
        except ArticleError as error:
            problems = [translate_reason(each) for each in error.problems[:_MAX_PROBLEMS_SHOWN]]
            raise forms.ValidationError([_("Nothing was loaded."), *problems]) from None
        self.skipped = [str(file.path) for file in files if not file.is_article]


def _files_in(upload: UploadedFile) -> list[File]:
    path = PurePosixPath(upload.name or "")
    if path.suffix.lower() == ".zip":
        return files_in_zip(cast(IO[bytes], upload.file), path.name)
    return [File(path, upload.size or 0, upload.read)]
