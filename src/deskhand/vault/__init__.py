"""Keys and other secrets."""
