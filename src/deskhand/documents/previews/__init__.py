"""What the app needs to show a file, made with no Office program. The entry is `previewer.Previewer`."""
