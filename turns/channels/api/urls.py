from django.urls import path

from turns.channels.agent.api import Calls, OneCall, Tools
from turns.channels.api.control import Control
from turns.channels.api.conversations import Conversations, OneConversation, OneVersion
from turns.channels.api.corrections import Corrections
from turns.channels.api.identity import Identity
from turns.channels.api.messages import Messages
from turns.channels.api.replies import Replies

urlpatterns = [
    path("conversations/", Conversations.as_view()),
    path("conversations/<slug:id>/", OneConversation.as_view()),
    path("conversations/<slug:id>/versions/<int:number>/", OneVersion.as_view()),
    path("conversations/<slug:id>/messages/", Messages.as_view()),
    path("conversations/<slug:id>/identity/", Identity.as_view()),
    path("conversations/<slug:id>/corrections/", Corrections.as_view()),
    path("conversations/<slug:id>/replies/", Replies.as_view()),
    path("conversations/<slug:id>/control/", Control.as_view()),
    path("conversations/<slug:id>/tools/", Tools.as_view()),
    path("conversations/<slug:id>/calls/", Calls.as_view()),
    path("conversations/<slug:id>/calls/<slug:call>/", OneCall.as_view()),
]
