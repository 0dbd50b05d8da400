"""Every view here is for staff only."""
