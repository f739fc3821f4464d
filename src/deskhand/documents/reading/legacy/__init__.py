"""Word, Excel and PowerPoint files from before 2007."""
