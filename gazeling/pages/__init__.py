"""Self-contained HTML pages. They load nothing from anywhere, and users' text is always escaped."""
