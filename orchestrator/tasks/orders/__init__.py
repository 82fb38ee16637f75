"""The `orders` task: orders in plain words, each an episode of its own."""
