import re
from urllib.parse import urlsplit

from django import forms
from django.utils.translation import gettext_lazy as _

from console.widget.models import Site
from turns.store.playbooks import active_names

_PORTS = {"http": 80, "https": 443}


class SiteForm(forms.ModelForm):  # type: ignore[type-arg]
    name = forms.CharField(
        label=_("Name"), max_length=60, help_text=_("Customers see it as the chat's title.")
    )
    origins = forms.CharField(
        label=_("Allowed origins"),
        max_length=4000,
        help_text=_("Where the chat may appear, one a line, such as https://www.example.com."),
        widget=forms.Textarea({"rows": 3, "spellcheck": "false", "autocapitalize": "off"}),
    )

    class Meta:
        model = Site
        fields = ["name", "origins"]

    def clean_origins(self) -> str:
        typed = self.cleaned_data["origins"].replace(",", " ").split() or [","]
        return "\n".join(dict.fromkeys(map(_origin, typed)))


class NewSiteForm(SiteForm):
    """The playbook is set only on creation, because the site's conversations and identities depend on it."""

    playbook = forms.ChoiceField(
        label=_("Playbook"), choices=lambda: [(name, name) for name in active_names()]
    )

    class Meta(SiteForm.Meta):
        fields = ["name", "playbook", "origins"]


def _origin(typed: str) -> str:
    """Normalise to the form that a browser sends in its Origin header."""
    mistake = forms.ValidationError(
        _(
            "%(typed)s is not an origin. Give a scheme and a host, with no path or *, such as https://www.example.com."
        ),
        params={"typed": typed},
    )
    try:
        parts = urlsplit(typed.lower())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise mistake from None
    extras = parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc
    if parts.scheme not in _PORTS or extras or not re.fullmatch(r"[\w.:-]+", host):
        raise mistake
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}" + ("" if port in (None, _PORTS[parts.scheme]) else f":{port}")
