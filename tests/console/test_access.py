import pytest

from tests.support.studies import text_study

PAGES = ["/", "/datasets/study/", "/studies/study/report/", "/studies/study/export/votes.csv"]


@pytest.mark.parametrize("path", PAGES)
def test_only_staff_see_the_console(db, client, django_user_model, path):
    text_study()
    assert client.get(path).url.startswith("/login/")
    client.force_login(django_user_model.objects.create_user("outsider"))
    assert client.get(path).status_code == 403
    client.force_login(django_user_model.objects.create_superuser("researcher"))
    assert client.get(path).status_code == 200


def test_the_admin_links_to_the_report(db, staff):
    text_study()
    assert 'href="/studies/study/report/"' in staff.get("/admin/annotation/study/").text
