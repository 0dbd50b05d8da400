"""The papers' studies and a team's project, on a small sample of our own writing, with simulated votes."""
