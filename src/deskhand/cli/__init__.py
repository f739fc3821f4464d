"""The command line: commands in, events out, no logic of its own."""
