"""Beside steps 2 and 3: the voice and the body, measured at each frame."""
