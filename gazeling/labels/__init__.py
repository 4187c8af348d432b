"""Step 4: from per-frame estimates to labels and looks. Needs neither video nor model."""
