"""One adapter for each wire format. A module is named for its `api`, and calls its adapter `WIRE`."""
