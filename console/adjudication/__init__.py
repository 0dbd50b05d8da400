"""What the adjudication pages show: the queue, an item with its answers, and workers' spans in lanes."""
