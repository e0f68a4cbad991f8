"""Idempotent submission of inputs from HTML forms, which can be posted twice."""

import secrets

from django import forms
from django.utils.translation import gettext_lazy as _

from turns.core.contracts.inputs import Payload
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import MAX_TEXT, BadTextError, check_text, submit
from turns.store.keyed_digest import keyed_digest
from turns.store.locks import locked
from turns.store.models import Input


def submit_once(conversation_id: str, payload: Payload, token: str = "", *, sent: str = "") -> Input:
    """Derive the turn id from the submission, so that a repeat returns the first input.

    Pass `sent` if the payload depends on state that the first submission changes.
    """
    turn = f"trn_{keyed_digest('turn', conversation_id, token, sent or payload.model_dump_json())[:24]}"
    with locked(conversation_id):
        first = Input.objects.filter(turn=turn).order_by("number").first()
        return first or submit(conversation_id, payload, site_ports(), turn)


class TextField(forms.CharField):
    """Sets no `maxlength`, because browsers then silently truncate a long paste."""

    default_error_messages = {
        "required": _("The text is empty."),
        "too_long": _("The text has %(length)d characters; the limit is %(limit)d."),
    }

    def to_python(self, value: object) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")

    def validate(self, value: str) -> None:
        super().validate(value)
        if len(value) > MAX_TEXT:
            params = {"length": len(value), "limit": MAX_TEXT}
            raise forms.ValidationError(self.error_messages["too_long"], params=params)
        try:
            check_text(value)
        except BadTextError as bad:
            raise forms.ValidationError(str(bad)) from None


class MessageForm(forms.Form):
    text = TextField()
    token = forms.SlugField(required=False, initial=secrets.token_hex)

    @property
    def idempotency_token(self) -> str:
        """The idempotency token. Random if missing, so a second "yes" is not mistaken for a repeat."""
        return self.cleaned_data["token"] or secrets.token_hex()

    def with_new_token(self) -> "MessageForm":
        """For a text that was refused. With the same token, sending it again would count as a repeat."""
        return MessageForm({"text": self.cleaned_data["text"], "token": secrets.token_hex()})
