"""What a tab has open, and whose it is."""
