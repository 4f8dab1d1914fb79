"""Reading, editing and starting `levelsmith.toml`."""
