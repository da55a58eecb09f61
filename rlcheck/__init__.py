"""The checker that students receive. It holds no answers."""
