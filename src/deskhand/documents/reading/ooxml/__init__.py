"""Word, Excel and PowerPoint files since 2007, read from their XML.

The libraries that convert these leave out what a careful reader needs most: tracked changes, what a comment is
attached to, clause numbers, cell addresses and formulas.
"""
