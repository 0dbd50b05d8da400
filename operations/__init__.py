"""What spans packages: a study together with its crowds, erasure, and the check-up."""
