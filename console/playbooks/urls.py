from django.urls import path

from console.playbooks.views import dry_run, editor, review, versions

app_name = "playbooks"

urlpatterns = [
    path("playbooks/", versions.playbook_list, name="list"),
    path("playbooks/schema.json", versions.schema, name="schema"),
    path("drafts/", editor.begin, name="begin"),
    path("playbooks/<slug:name>/", versions.playbook, name="playbook"),
    path("playbooks/<slug:name>/compare/", versions.compare, name="compare"),
    path("playbooks/<slug:name>/draft/", editor.draft, name="draft"),
    path("playbooks/<slug:name>/draft/mistakes/", editor.mistakes, name="mistakes"),
    path("playbooks/<slug:name>/go-back/", review.go_back, name="go_back"),
    path("playbooks/<slug:name>/hand-over/", review.hand_over, name="hand_over"),
    path("playbooks/<slug:name>/<slug:ref>/", versions.text, name="text"),
    path("playbooks/<slug:name>/<slug:ref>/download/", versions.download, name="download"),
    path("playbooks/<slug:name>/<slug:ref>/discard/", editor.discard, name="discard"),
    path("playbooks/<slug:name>/<slug:ref>/dry-run/", dry_run.dry_run_view, name="dry_run"),
    path("playbooks/<slug:name>/<slug:ref>/review/", review.review, name="review"),
    path("playbooks/<slug:name>/<slug:ref>/activate/", review.activate, name="activate"),
]
