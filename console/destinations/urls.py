from django.urls import path

from console.destinations import log, views

app_name = "destinations"

urlpatterns = [
    path("destinations/", views.destinations, name="list"),
    path("destinations/<slug:id>/test/", views.send_test, name="test"),
    path("destinations/<slug:id>/secret/", views.replace_secret, name="replace_secret"),
    path("destinations/<slug:id>/old-secret/", views.revoke_old_secret, name="revoke_old_secret"),
    path("destinations/<slug:id>/enable/", views.enable, name="enable"),
    path("destinations/<slug:id>/remove/", views.remove, name="remove"),
    path("deliveries/", log.deliveries, name="deliveries"),
    path("deliveries/resend/", log.resend_all, name="resend_deliveries"),
    path("deliveries/dismiss/", log.dismiss_all, name="dismiss_deliveries"),
    path("deliveries/<slug:id>/", log.delivery, name="delivery"),
    path("deliveries/<slug:id>/resend/", log.resend_one, name="resend_delivery"),
    path("deliveries/<slug:id>/dismiss/", log.dismiss_one, name="dismiss_delivery"),
]
