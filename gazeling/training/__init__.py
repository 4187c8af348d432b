"""Trains the networks. Needs the `train` extra; annotation never imports it."""
