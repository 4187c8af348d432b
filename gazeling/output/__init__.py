"""Step 5: the ELAN file and the tables."""
