from django.urls import path

from marketplace.api.endpoint import endpoint
from marketplace.views import account, frame, hits

app_name = "mturk"
urlpatterns = [
    # Clients sign the path as it was typed, so neither spelling may redirect to the other.
    path("api", endpoint, name="api"),
    path("api/", endpoint),
    path("", hits.browse, name="browse"),
    path("join/<slug:secret>/", account.join, name="join"),
    path("leave/", account.leave, name="leave"),
    path("earnings/", account.earnings, name="earnings"),
    path("groups/<slug:code>/", hits.preview, name="preview"),
    path("groups/<slug:code>/accept/", hits.accept, name="accept"),
    path("assignments/<slug:code>/", hits.assignment_page, name="assignment"),
    path("assignments/<slug:code>/return/", hits.give_back, name="return"),
    path("frame/<slug:code>/", frame.task, name="frame"),
    path("externalSubmit", frame.external_submit, name="submit"),
    path("externalSubmit/", frame.external_submit),
]
