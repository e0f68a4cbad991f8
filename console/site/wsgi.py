"""The serving process: the site, and beside it the worker that runs jobs when there is no broker."""

import gc
import io
import os
from collections.abc import Iterable
from importlib import import_module
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from console.site import logs

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "console.site.settings")
site = get_wsgi_application()
logs.record_activity()
import_module(settings.ROOT_URLCONF)  # now, so that the first caller does not wait for it

# Wiring imports models, which need Django set up.
from console.site import middleware, wiring  # noqa: E402

worker = wiring.start_embedded_worker()
# What is loaded by now lives as long as the process, and reference counting frees most of a request.
gc.freeze()
gc.set_threshold(5000)


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    # Django would decode with any codec that a parameter names, and fail on most. Everything here is UTF-8.
    media_type, *parameters = environ.get("CONTENT_TYPE", "").split(";")
    boundary = [each for each in parameters if each.strip().lower().startswith("boundary=")]
    environ["CONTENT_TYPE"] = ";".join([media_type, *boundary])
    # Django takes a chunked body for an empty one. One byte past the limit is enough to refuse it.
    if "chunked" in environ.get("HTTP_TRANSFER_ENCODING", "").lower():
        body = environ["wsgi.input"].read(middleware.largest_body(environ["PATH_INFO"]) + 1)
        environ |= {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
    return site(environ, start_response)
