"""Django's settings, all derived from the environment. docs/reference/settings.md is the reference."""

from datetime import timedelta
from pathlib import Path

from django.http.request import split_domain_port
from django.utils.functional import lazy

from console.accounts.environment import passwords_allowed, provider
from console.destinations.environment import destinations, mail_server
from console.monitoring.environment import exports_traces
from console.site import environment, home

PACKAGE = Path(__file__).resolve().parents[1]

WARRANT_HOME = home.locate()
WARRANT_PUBLIC_URL = environment.public_url()
CELERY_BROKER_URL = environment.broker_url()
DATABASES = {"default": environment.database(WARRANT_HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

DEBUG = False
# Set by `warrant demo` alone. Staff may then chat as a customer, and any role may try real lookups.
DEMO = environment.setting("_WARRANT_DEMO") == "1"
# Lazy, so that a command which signs nothing leaves nothing on disk.
SECRET_KEY = environment.setting("WARRANT_SECRET_KEY") or lazy(home.secret_key, str)(WARRANT_HOME)
# It only decrypts stored secrets. As one of SECRET_KEY_FALLBACKS, a leaked key could still sign sessions.
WARRANT_OLD_SECRET_KEY = environment.setting("WARRANT_OLD_SECRET_KEY")

INSTALLED_APPS = [
    "console",
    "approvals",
    "traces",
    "turns",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "console.site.middleware.content_security_policy",
    "console.site.health.probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "console.site.middleware.body_limit",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    # Outside the messages middleware, so that a repeat gets the first response's message too.
    "console.site.repeated_forms.middleware.handle_forms_once",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "console.site.middleware.private_pages",
    "console.audit.masking.masking_middleware",
    "console.audit.exports.audit_exports",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "console.site.urls"
# A client follows that redirect with a GET, so a posted message would vanish behind a 200.
APPEND_SLASH = False

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # The wheel carries the templates inside the package; a clone has them beside it.
        "DIRS": [PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "approvals.navigation.counts",
            ],
            "builtins": ["console.templatetags.times"],
        },
    }
]
STATIC_URL = "/static/"
# Files are served from the packages that hold them, so there is nothing to collect.
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [PACKAGE / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = "UTC"

# Channels

TURNS_TYPED_IDENTITY = environment.typed_identity()
TURNS_MAIL_SERVER = mail_server()
TURNS_DESTINATIONS = destinations([code for code, _ in LANGUAGES])

# Exposure

HTTPS = WARRANT_PUBLIC_URL.startswith("https://")
WARRANT_PROXIES = environment.whole_number("WARRANT_PROXIES", default=int(HTTPS), least=0)
# A proxy that was only assumed, from the https address, is believed only on a private network.
PROXY_MAY_BE_PUBLIC = bool(environment.setting("WARRANT_PROXIES"))
WARRANT_API_RATE = environment.whole_number("WARRANT_API_RATE", default=30_000, least=1)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if WARRANT_PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(WARRANT_PUBLIC_URL.partition("://")[2])[0])
    CSRF_TRUSTED_ORIGINS = [WARRANT_PUBLIC_URL]
if HTTPS:
    # Warrant speaks plain HTTP, so an https address means that a proxy stands in front.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = WARRANT_PUBLIC_URL.partition("://")[2]
    # A client follows a redirect with a GET, so a posted message would vanish behind a 200.
    SECURE_REDIRECT_EXEMPT = ["^api/"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = HTTPS
# Cookies ignore ports, so Django's usual names would clash with any other Django site on localhost.
SESSION_COOKIE_NAME = "warrant_session"
CSRF_COOKIE_NAME = "warrant_csrf"
LANGUAGE_COOKIE_NAME = "warrant_language"
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "console.site.errors.stale_form"
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 1024

# Signing in

OIDC_PROVIDER = provider(WARRANT_PUBLIC_URL)
PASSWORDS_ALLOWED = passwords_allowed(OIDC_PROVIDER)
AUTH_USER_MODEL = "console.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "console.accounts.backend.RoleBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# By address too, so that a stranger who reaches Warrant directly cannot lock a colleague out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "console.site.rate_limits.addresses.client_address"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_CALLABLE = "console.site.errors.locked_out"
AXES_ENABLE_ADMIN = False

# The API

REST_FRAMEWORK = {
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["turns.channels.api.parsers.JsonParser"],
    "DEFAULT_AUTHENTICATION_CLASSES": ["console.accounts.bearer.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["turns.channels.api.permissions.HasKey"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "turns.channels.api.problems.handle",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Warrant",
    "DESCRIPTION": "Send a key from `warrant add_key` as `Authorization: Bearer KEY`.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "ENUM_NAME_OVERRIDES": {
        "ApprovalStatus": "approvals.api.STATUSES",
        "SlotStatus": "turns.channels.api.serializers.SLOT_STATUSES",
    },
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    # The default validator is a service on the internet.
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

# Monitoring

EXPORTS_TRACES = exports_traces()

# Logs. Commands print warnings only; `console.site.logs.record_activity` turns the rest on.

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "console.site.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # A 4xx is the caller's error, and its line would repeat what the caller typed.
        "django.request": {"level": "ERROR"},
        "django.security": {"level": "ERROR"},
        "axes": {"level": "ERROR"},
    },
}
