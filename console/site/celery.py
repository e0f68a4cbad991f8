"""Celery carries wake-ups and nothing else: a job's key, with no result, retry or schedule."""

import ssl

from celery import Celery

TASK = "warrant.run"


def celery_app(broker_url: str) -> Celery:
    # Celery's Django fix-up closes the connection pool after each task, under the other threads.
    app = Celery("warrant", broker=broker_url, fixups=[], set_as_current=False)
    app.conf.update(
        task_default_queue="warrant",
        task_ignore_result=True,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 5},
        # Left alone, Celery would not check the server's certificate.
        broker_use_ssl={"ssl_cert_reqs": ssl.CERT_REQUIRED} if broker_url.startswith("rediss:") else False,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=1,
    )
    return app
