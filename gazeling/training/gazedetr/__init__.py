"""Trains GazeDETR."""
