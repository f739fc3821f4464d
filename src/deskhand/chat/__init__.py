"""Chat platforms behind one interface, and what is sent to them."""
