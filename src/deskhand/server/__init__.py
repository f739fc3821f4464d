"""The HTTP and WebSocket surface, which also serves the built UI. Commands in, events out."""
