"""How every HTTP client is set up."""
