from django.urls import path

from console.views import crowds, datasets, home, invitations, jobs, marketplace, models, report, review

urlpatterns = [
    path("", home.home, name="home"),
    path("datasets/<slug:name>/", datasets.dataset_page, name="dataset"),
    path("datasets/<slug:name>/items/", datasets.items_page, name="items"),
    path("datasets/<slug:name>/train/", models.train, name="train"),
    path("datasets/<slug:name>/models/", models.models_page, name="models"),
    path("datasets/<slug:name>/try/", models.try_page, name="try"),
    path("datasets/<slug:name>/try/<int:number>/", models.try_page, name="tried"),
    path("jobs/<int:number>/", jobs.job_page, name="job"),
    path("studies/<slug:name>/report/", report.report_page, name="report"),
    path("studies/<slug:name>/export/<slug:table>.<slug:suffix>", report.export, name="export"),
    path("studies/<slug:name>/report.<slug:suffix>", report.download_report, name="download_report"),
    path("studies/<slug:name>/rulings/", report.rule, name="rule"),
    path("studies/<slug:name>/crowds/", crowds.crowds_page, name="crowds"),
    path("studies/<slug:name>/crowds/<slug:crowd>/publish/", crowds.publish_page, name="publish"),
    path("studies/<slug:name>/crowds/<slug:crowd>/", crowds.steer, name="steer"),
    path("studies/<slug:name>/invitations/", invitations.invitations, name="invitations"),
    path("studies/<slug:name>/review/", review.review_page, name="review"),
    path("studies/<slug:name>/review/decide/", review.decide, name="decide"),
    path("studies/<slug:name>/expert/", report.vote_as_expert, name="vote_as_expert"),
    path("marketplace/", marketplace.marketplace_page, name="marketplace"),
    path("marketplace/payouts.csv", marketplace.payouts, name="marketplace_payouts"),
    path("marketplace/keys/<slug:access_key_id>/revoke/", marketplace.revoke_key, name="marketplace_revoke"),
    path("marketplace/paid/<slug:code>/<int:earned>/", marketplace.record_paid, name="marketplace_paid"),
]
