"""Ways to slow the control plane down, or to bring it to one of its limits."""
