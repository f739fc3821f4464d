"""Word documents. Elements are built in the order that the schema demands, since Word refuses any other."""
