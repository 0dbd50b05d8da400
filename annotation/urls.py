from django.urls import path

from annotation.views.arrive import arrive
from annotation.views.files import worker_file
from annotation.views.work import work

urlpatterns = [
    path("w/<str:token>/", work, name="work"),
    path("m/<int:worker_id>/<int:assignment_id>/<slug:key>", worker_file, name="worker_file"),
    path("s/<slug:link>/", arrive, name="arrive"),
]
