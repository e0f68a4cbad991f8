from django.urls import path

from console.conversations.views import (
    browsing,
    chatting,
    correcting,
    driving,
    operating,
    repairing,
    versions,
)

app_name = "conversations"
urlpatterns = [
    path("conversations/", browsing.conversation_list, name="list"),
    path("conversations/<slug:id>/", browsing.detail, name="detail"),
    path("conversations/<slug:id>/news/", browsing.news, name="news"),
    path("conversations/<slug:id>/take-over/", driving.change_control, {"kind": "take_over"}, "take_over"),
    path("conversations/<slug:id>/hand-back/", driving.change_control, {"kind": "hand_back"}, "hand_back"),
    path("conversations/<slug:id>/reply/", driving.reply, name="reply"),
    path("conversations/<slug:id>/versions/<int:number>/", versions.version, name="version"),
    path("conversations/<slug:id>/correct/", correcting.correct, name="correct"),
    path("conversations/<slug:id>/start-task/", operating.start_task, name="start_task"),
    path("conversations/<slug:id>/requests/<slug:scope>/close/", operating.close_request, name="close"),
    path("conversations/<slug:id>/requests/<slug:scope>/retry/", operating.retry_step, name="retry"),
    path("conversations/<slug:id>/compensate/<slug:key>/", repairing.compensate, name="compensate"),
    path(
        "conversations/<slug:id>/versions/<int:number>/retract/<slug:message>/",
        repairing.retract,
        name="retract",
    ),
    path("chat/", chatting.start, name="chat_start"),
    path("chat/<slug:id>/", chatting.chat, name="chat"),
    path("chat/<slug:id>/news/", chatting.news, name="chat_news"),
]
