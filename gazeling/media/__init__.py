"""Step 1: pictures and sound from a file, on one clock."""
