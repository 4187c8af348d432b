"""Around the flow: many videos, in a run that can be stopped at any moment and started again."""
