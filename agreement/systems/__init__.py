"""Rankings of systems, with intervals that count prompts and workers as sampled."""
