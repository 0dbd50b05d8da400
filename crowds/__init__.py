"""Paid crowds: publishing, fetching work, and the ledger of what is paid."""
