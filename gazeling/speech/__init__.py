"""After the flow: gaze beside speech, from a saved table of frames."""
