from django.urls import path

from console.chatwoot import views
from console.site.middleware import LargeBody
from turns.channels.chatwoot import webhook

app_name = "chatwoot"

urlpatterns = [
    path("chatwoot/", views.inboxes, name="inboxes"),
    path("chatwoot/inboxes/<slug:id>/", views.inbox, name="inbox"),
    path(
        "chatwoot/webhook/", LargeBody(webhook.MAX_BODY, webhook.too_large)(webhook.receive), name="webhook"
    ),
]
