"""Only for annotation/migrations/0001_initial.py, which is released and names this path."""

from jobs.current_user import current_user_id as acting_user_id

__all__ = ["acting_user_id"]
