"""Scores networks on public data. Like training, it imports from the flow and never the reverse."""
