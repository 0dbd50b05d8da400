"""A server for the MTurk Requester API (`api`), and the pages on which its own workers work (`views`).

Each UniqueRequestToken is a row of `models.RequestToken` (table `marketplace_requesttoken`), and lapses
24 hours after its `used_at`. Nothing here needs Celery: see `clock`.
"""
