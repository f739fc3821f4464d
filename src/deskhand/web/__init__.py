"""Search, fetch and the browser."""
