"""Reading packs from disk, and writing files safely. The core does no input or output of its own."""
