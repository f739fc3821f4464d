"""Change existing documents without damaging them: bytes in, bytes and an account of the changes out."""
