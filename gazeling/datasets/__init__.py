"""Reads the public data sets, for training and evaluation alike."""
