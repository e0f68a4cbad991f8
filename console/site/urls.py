from django.urls import include, path
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from console.accounts.sign_in import SignIn, SignOut
from console.accounts.views import home
from console.monitoring.views import Metrics

api_docs = SpectacularSwaggerSplitView.as_view(url_name="api_schema", template_name="console/api_docs.html")

urlpatterns = [
    # Patterns are tried in order, and these are asked for most.
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="api_schema"),
    path("api/v1/docs/", api_docs, name="api_docs"),
    path("api/v1/", include("turns.channels.api.urls")),
    path("api/v1/", include("approvals.api_urls")),
    path("api/v1/", include("traces.api_urls")),
    path("", home, name="home"),
    path("sign-in/", SignIn.as_view(), name="sign_in"),
    path("sign-out/", SignOut.as_view(), name="sign_out"),
    path("metrics", Metrics.as_view(), name="metrics"),
    path("language/", set_language, name="set_language"),
    path("", include("console.accounts.urls")),
    path("", include("console.conversations.urls")),
    path("", include("console.audit.urls")),
    path("", include("approvals.urls")),
    path("", include("traces.urls")),
    path("", include("traces.search.urls")),
    path("", include("console.overview.urls")),
    path("", include("console.switches.urls")),
    path("", include("console.playbooks.urls")),
    path("", include("console.articles.urls")),
    path("", include("console.not_understood.urls")),
    path("", include("console.destinations.urls")),
    path("", include("console.chatwoot.urls")),
    path("", include("console.widget.urls")),
    path("", include("traces.labels.urls")),
    path("", include("traces.cases.urls")),
]

handler400 = "console.site.errors.bad_request"
handler403 = "console.site.errors.forbidden"
handler404 = "console.site.errors.not_found"
handler500 = "console.site.errors.server_error"
