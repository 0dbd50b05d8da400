"""From votes to final answers: the discussion, rulings, and what is passed on to workers."""
