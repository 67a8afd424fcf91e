"""From two Apis to their changes, and from many to a history."""
