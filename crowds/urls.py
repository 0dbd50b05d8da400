from django.urls import path

from crowds.mturk.views import hit
from crowds.prolific.views import arrive

urlpatterns = [
    path("hit/<str:token>/", hit, name="hit"),
    path("prolific/<slug:key>/", arrive, name="prolific"),
]
