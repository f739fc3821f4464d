"""Editing of Word documents."""
