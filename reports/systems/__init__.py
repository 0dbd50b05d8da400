"""Rankings of systems in a study's report."""
