from django.urls import path

from crowds.mturk.views import hit

urlpatterns = [
    path("hit/<str:token>/", hit, name="hit"),
]
