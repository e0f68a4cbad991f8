from django.urls import path

from console.audit import audit_log, erasure, masking

app_name = "audit"
urlpatterns = [
    path("audit/", audit_log.audit_log, name="audit"),
    path("audit/export/", audit_log.export, name="export"),
    path("conversations/<slug:id>/reveal/", masking.reveal, name="reveal"),
    path("conversations/<slug:id>/erase/", erasure.erase_customer, name="erase"),
    path("conversations/<slug:id>/erase/cancel/", erasure.cancel, name="cancel_erasure"),
]
