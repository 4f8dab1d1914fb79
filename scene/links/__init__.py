"""Links between entities, and doors between levels."""
