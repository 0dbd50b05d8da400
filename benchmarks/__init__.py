"""Measurements, run by hand as `python -m benchmarks.NAME`. Each works in a home of its own."""
