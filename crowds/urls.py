from django.urls import path

from crowds.mturk.views import hit, hit_file
from crowds.prolific.views import arrive

urlpatterns = [
    path("hit/<str:token>/", hit, name="hit"),
    path("hit/<str:token>/<slug:visit>/<slug:key>", hit_file, name="hit_file"),
    path("prolific/<slug:key>/", arrive, name="prolific"),
]
