"""The bridge between chats and tasks. The server runs it."""
