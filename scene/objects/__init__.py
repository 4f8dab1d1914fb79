"""What a level's objects are, and where: members, instances, matrices and the selection."""
