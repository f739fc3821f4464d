"""What reading, editing, writing and checking all need of Office files: zip, parts, XML and cell addresses."""
