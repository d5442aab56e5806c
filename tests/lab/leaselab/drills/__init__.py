"""Causes each bottleneck and each incident for real, and scores what Leaseline says of it."""
