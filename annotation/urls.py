from django.urls import path

from annotation.views.arrive import arrive
from annotation.views.work import work

urlpatterns = [
    path("w/<str:token>/", work, name="work"),
    path("s/<slug:link>/", arrive, name="arrive"),
]
