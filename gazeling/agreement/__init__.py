"""After the flow: how far two or more codings of the same recordings agree."""
