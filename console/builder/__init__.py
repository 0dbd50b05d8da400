"""Building a study in the console: what to start from, its fields and questions as a form, and their preview."""
