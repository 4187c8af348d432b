"""The files that users bring, other than video: transcripts, codings, tables. Nothing here writes."""
