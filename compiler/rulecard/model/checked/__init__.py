"""What the checker makes of the written nodes: each name resolved, each value typed, and no field left to fill in."""
