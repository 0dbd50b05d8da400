"""A study's design, pages, states, members and audit log."""
