"""What Deskhand knows from earlier: Markdown files that the user can read and edit, and past tasks."""
