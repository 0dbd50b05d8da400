from django.contrib import admin
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from turnout.health import health

urlpatterns = [
    path("", include("annotation.urls")),
    path("", include("crowds.urls")),
    path("", include("console.urls")),
    path("mturk/", include("marketplace.urls")),
    path("health/", health),
    path("login/", LoginView.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("admin/", admin.site.urls),
]
