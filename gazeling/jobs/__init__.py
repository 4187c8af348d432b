"""One function for each command. They join the steps, and neither parse nor print."""
