"""Generated networks of networks."""
