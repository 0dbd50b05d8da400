from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordChangeView
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.models import Event
from console.access import staff_page, superuser_page
from console.accounts import add_researcher, create_token, set_right_to_spend
from console.models import Token
from console.once import ShownOnce

EVENTS_TO_A_PAGE = 50


@staff_page
def account_page(request: HttpRequest) -> HttpResponse:
    """Its forms post here, so that a new token is shown once and is never put in a cookie."""
    tokens = Token.objects.filter(user_id=request.user.pk or 0).order_by("id")
    secret = create_token(request.user, request.POST["name"]) if "name" in request.POST else None
    if (revoked := request.POST.get("revoke", "")).isdecimal():
        tokens.filter(id=int(revoked)).delete()
        return redirect("account")
    page = render(request, "console/account.html", {"tokens": tokens, "secret": secret})
    return ShownOnce(page.content) if secret else page


@superuser_page
def researchers_page(request: HttpRequest) -> HttpResponse:
    if name := request.POST.get("grant") or request.POST.get("withdraw"):
        set_right_to_spend(name, "grant" in request.POST)
        return redirect("researchers")
    username = request.POST.get("username")
    context = {
        "added": username and (username, add_researcher(username)),
        "researchers": User.objects.filter(is_staff=True).order_by("username"),
        "spenders": set(User.objects.with_perm("crowds.spend")),
        "page": Paginator(Event.objects.order_by("-id"), EVENTS_TO_A_PAGE).get_page(request.GET.get("page")),
    }
    page = render(request, "console/researchers.html", context)
    return ShownOnce(page.content) if username else page


password_page = staff_page(PasswordChangeView.as_view(success_url="/", template_name="console/password.html"))


@superuser_page
def doctor_page(request: HttpRequest) -> HttpResponse:
    from operations.doctor import examine

    return render(request, "console/doctor.html", examine())
