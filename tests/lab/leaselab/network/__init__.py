"""What can stand between a client and the API server."""
