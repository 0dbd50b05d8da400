"""A study in figures and files: its report and its exports."""
