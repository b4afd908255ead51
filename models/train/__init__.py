"""Fits ensue's models to the samples that the miner writes, and exports them."""
