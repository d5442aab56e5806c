"""Stand-ins for the parts of a cluster that the lab does not run."""
