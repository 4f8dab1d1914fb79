"""What the tools pick and change."""
