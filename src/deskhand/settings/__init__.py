"""Configuration, and the layout of the state folder."""
