"""Know-how as Markdown: skills, personas and plugins. None of it can give a task a right."""
