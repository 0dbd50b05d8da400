"""A study's items as one table, to search, filter and sort, and the queue of those in dispute."""
