"""The bodies of the conversation routes. They are a public format: fields are added, never changed."""

import json
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from turns.channels.api.parsers import StringField
from turns.channels.delivery.addresses import MAX_ADDRESS, is_link
from turns.core.contracts.attachments import MAX_ATTACHMENTS, MAX_NAME
from turns.core.contracts.statuses import ControlMode, Lifecycle, Phase, SlotStatus
from turns.pipeline.submit import MAX_TEXT, BadTextError, check_text
from turns.store.models import Message

MAX_CHANGES = 50
MAX_REASON = 1000
IDENTITY = "Values for the playbook's identity slots. It needs a key that vouches."
SLOT_STATUSES = list(map(str, SlotStatus))


@extend_schema_field({"description": "A string, a number, or an object of strings such as an address."})
class ValueField(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, int | float) and not isinstance(data, bool):
            return json.dumps(data)
        for text in [*data, *data.values()] if isinstance(data, dict) else [data]:
            StringField(allow_blank=True, max_length=MAX_TEXT).run_validation(text)
        return data

    def to_representation(self, value: Any) -> Any:
        return value


class IdentitySerializer(serializers.Serializer[Any]):
    identity = serializers.DictField(child=ValueField(), help_text=IDENTITY)


class NewConversationSerializer(serializers.Serializer[Any]):
    playbook = StringField(max_length=64)
    driver = serializers.ChoiceField(["assistant", "agent"], required=False)
    identity = serializers.DictField(child=ValueField(), help_text=IDENTITY, required=False, allow_null=True)


class AttachmentSerializer(serializers.Serializer[Any]):
    name = StringField(max_length=MAX_NAME)
    url = StringField(max_length=MAX_ADDRESS, help_text="Staff can open it. Warrant never does.")

    def validate_url(self, url: str) -> str:
        if not is_link(url):
            raise serializers.ValidationError("Give an http:// or https:// URL, without spaces or a user.")
        return url


class NewMessageSerializer(serializers.Serializer[Any]):
    text = StringField(max_length=MAX_TEXT, required=False, allow_blank=True)
    attachments = serializers.ListField(
        child=AttachmentSerializer(), max_length=MAX_ATTACHMENTS, required=False
    )
    choice = StringField(max_length=32, required=False, help_text="The id of a choice, in place of `text`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("attachments") and not attrs.get("text", "").strip():
            attrs.pop("text", None)
        elif not attrs.get("attachments"):
            attrs.pop("attachments", None)
        if "choice" in attrs and len(attrs) > 1:
            raise serializers.ValidationError({"choice": "Send it alone, in place of `text`."})
        if not attrs:
            raise serializers.ValidationError({"text": "This field is required."})
        try:
            return attrs | ({"text": check_text(attrs["text"])} if "text" in attrs else {})
        except BadTextError as error:
            raise serializers.ValidationError({"text": str(error)}) from None


class ChangeSerializer(serializers.Serializer[Any]):
    scope = StringField(
        max_length=16, required=False, allow_null=True, help_text="Without one: the conversation's."
    )
    slot = StringField(max_length=64)
    value = ValueField(allow_null=True)
    declined = serializers.BooleanField(required=False, help_text="The customer declined to give it.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("declined") and attrs["value"] is not None:
            raise serializers.ValidationError({"declined": "A declined slot's `value` must be null."})
        return attrs


def _scopes(help_text: str) -> serializers.ListField:
    return serializers.ListField(
        child=StringField(max_length=16), max_length=MAX_CHANGES, required=False, help_text=help_text
    )


class CorrectionSerializer(serializers.Serializer[Any]):
    base_version = serializers.IntegerField(min_value=0, max_value=2**31 - 1)
    reason = serializers.CharField(max_length=MAX_REASON)
    changes = serializers.ListField(child=ChangeSerializer(), max_length=MAX_CHANGES, required=False)
    permissions = serializers.DictField(child=serializers.BooleanField(allow_null=True), required=False)
    unconfirm = _scopes("Requests whose confirmation is withdrawn.")
    close = _scopes("Requests that the customer never made.")
    start = StringField(max_length=64, required=False, help_text="The task that the customer meant.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not any(map(attrs.get, ("changes", "permissions", "unconfirm", "close", "start"))):
            raise serializers.ValidationError(
                {"changes": "Give at least one, or `permissions`, `unconfirm`, `close` or `start`."}
            )
        return {"changes": [], **attrs}


class SlotSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(SLOT_STATUSES)
    value = ValueField(allow_null=True)


class BusinessRequestSerializer(serializers.Serializer[Any]):
    scope = serializers.CharField()
    task = serializers.CharField()
    lifecycle = serializers.ChoiceField(list(map(str, Lifecycle)))
    phase = serializers.ChoiceField(list(map(str, Phase)))
    slots = serializers.DictField(child=SlotSerializer())


class ConversationSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    playbook = serializers.CharField()
    state_version = serializers.IntegerField()
    control_mode = serializers.ChoiceField([*map(str, ControlMode), "agent"])
    slots = serializers.DictField(child=SlotSerializer())
    permissions = serializers.DictField(child=serializers.BooleanField(allow_null=True))
    requests = BusinessRequestSerializer(many=True)


class EventSerializer(serializers.Serializer[Any]):
    type = serializers.CharField()


class VersionSerializer(ConversationSerializer):
    events = EventSerializer(many=True)


class ChoiceSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]


class ArticleSourceSerializer(serializers.Serializer[Any]):
    article = serializers.CharField()
    title = serializers.CharField()
    url = serializers.CharField(allow_null=True)


class ReplySerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    text = serializers.CharField()
    choices = ChoiceSerializer(many=True)
    sources = ArticleSourceSerializer(many=True)


class MessageSerializer(ReplySerializer):
    role = serializers.ChoiceField(Message.Role.values)
    attachments = AttachmentSerializer(many=True)
    turn = serializers.CharField()
    created_at = serializers.DateTimeField()


class AcceptedSerializer(serializers.Serializer[Any]):
    turn = serializers.CharField()


class RepliesSerializer(AcceptedSerializer):
    replies = ReplySerializer(many=True)


class CorrectedSerializer(AcceptedSerializer):
    state_version = serializers.IntegerField()
