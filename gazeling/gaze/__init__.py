"""Step 3: from a face to gaze angles, their uncertainty and the state of the lids."""
