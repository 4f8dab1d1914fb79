"""What the Level workspace's Properties editors show."""
