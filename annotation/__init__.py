"""Datasets, studies, leasing, votes and the pages that workers see."""
