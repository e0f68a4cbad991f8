from django.urls import path

from console.playbooks.views import editing, reading, reviewing, trying

app_name = "playbooks"

urlpatterns = [
    path("playbooks/", reading.playbook_list, name="list"),
    path("playbooks/schema.json", reading.schema, name="schema"),
    path("drafts/", editing.begin, name="begin"),
    path("playbooks/<slug:name>/", reading.playbook, name="playbook"),
    path("playbooks/<slug:name>/compare/", reading.compare, name="compare"),
    path("playbooks/<slug:name>/draft/", editing.draft, name="draft"),
    path("playbooks/<slug:name>/draft/mistakes/", editing.mistakes, name="mistakes"),
    path("playbooks/<slug:name>/go-back/", reviewing.go_back, name="go_back"),
    path("playbooks/<slug:name>/hand-over/", reviewing.hand_over, name="hand_over"),
    path("playbooks/<slug:name>/<slug:ref>/", reading.text, name="text"),
    path("playbooks/<slug:name>/<slug:ref>/download/", reading.download, name="download"),
    path("playbooks/<slug:name>/<slug:ref>/discard/", editing.discard, name="discard"),
    path("playbooks/<slug:name>/<slug:ref>/trial/", trying.trial, name="trial"),
    path("playbooks/<slug:name>/<slug:ref>/review/", reviewing.review, name="review"),
    path("playbooks/<slug:name>/<slug:ref>/activate/", reviewing.activate, name="activate"),
]
