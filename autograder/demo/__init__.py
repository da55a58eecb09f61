"""A tour of the kit, on synthetic students."""
