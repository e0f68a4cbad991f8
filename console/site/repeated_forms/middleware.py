"""Makes every form safe to repeat: a double click or a reload gets the first response, and no view runs."""

import re
import time
from collections.abc import Callable
from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponse

from console.site import errors
from console.site.middleware import View
from console.site.repeated_forms.submission import Submission
from turns.store.locks import release_connection

POLL_SECONDS = 0.1
_WRITE = re.compile(r"\s*(INSERT|UPDATE|DELETE|WITH)\b", re.IGNORECASE)


def handle_forms_once(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        submission = Submission.of(request)
        if submission is None:
            return get_response(request)
        while not submission.claim():
            if not submission.is_recent():
                return errors.already_sent(request)
            if response := submission.response():
                return response
            release_connection()
            time.sleep(POLL_SECONDS)
        writes = _WriteDetector()
        with connection.execute_wrapper(writes):
            response = get_response(request)
        # A preview or an invalid form may run again. So may a download, whose page stays open.
        if writes.found and not response.streaming and "Content-Disposition" not in response:
            submission.keep(response)
        else:
            submission.forget()
        return response

    return middleware


class _WriteDetector:
    found = False

    def __call__(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        self.found = self.found or bool(_WRITE.match(sql))
        return execute(sql, *arguments)
