"""Workers at work: leasing, seats, voting, onboarding, checks and exclusion."""
