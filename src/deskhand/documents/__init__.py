"""Reads, writes, edits and checks documents. It never touches the user's files: bytes go back to the caller."""
