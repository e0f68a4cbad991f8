from django.urls import path

from console.conversations.views import (
    chat,
    corrections,
    operator_actions,
    pages,
    repairs,
    takeover,
    versions,
)

app_name = "conversations"
urlpatterns = [
    path("conversations/", pages.conversation_list, name="list"),
    path("conversations/<slug:id>/", pages.detail, name="detail"),
    path("conversations/<slug:id>/updates/", pages.updates, name="updates"),
    path("conversations/<slug:id>/take-over/", takeover.change_control, {"kind": "take_over"}, "take_over"),
    path("conversations/<slug:id>/hand-back/", takeover.change_control, {"kind": "hand_back"}, "hand_back"),
    path("conversations/<slug:id>/reply/", takeover.reply, name="reply"),
    path("conversations/<slug:id>/versions/<int:number>/", versions.version, name="version"),
    path("conversations/<slug:id>/correct/", corrections.correct, name="correct"),
    path("conversations/<slug:id>/start-task/", operator_actions.start_task, name="start_task"),
    path(
        "conversations/<slug:id>/requests/<slug:scope>/close/", operator_actions.close_request, name="close"
    ),
    path("conversations/<slug:id>/requests/<slug:scope>/retry/", operator_actions.retry_step, name="retry"),
    path("conversations/<slug:id>/compensate/<slug:key>/", repairs.compensate, name="compensate"),
    path("conversations/<slug:id>/retract/<slug:message>/", repairs.retract, name="retract"),
    path("chat/", chat.start, name="chat_start"),
    path("chat/<slug:id>/", chat.chat, name="chat"),
    path("chat/<slug:id>/updates/", chat.updates, name="chat_updates"),
]
