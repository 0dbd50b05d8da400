"""Tables about systems: their outputs, and the votes that rank them."""
