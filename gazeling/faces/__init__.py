"""Step 2: find faces, follow them, and pick the main speaker."""
