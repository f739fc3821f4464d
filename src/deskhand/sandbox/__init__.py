"""Runs commands in confinement, and reports what they changed."""
