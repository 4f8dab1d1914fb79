"""What a level costs to draw."""
