"""The granted folders, and the only code that changes files in them."""
