"""What a solid object stores about itself."""

SOLID = "ls_solid"
