"""PowerPoint decks: an outline of slides, arranged by measure into the layouts of a theme or a template."""
