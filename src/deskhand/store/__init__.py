"""The encrypted database. All SQL lives here."""
