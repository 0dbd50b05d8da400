"""What `turnout rank` does with a file of votes, with Turnout's own export, and with a study."""
