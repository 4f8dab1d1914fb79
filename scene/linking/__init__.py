"""The project's levels as a whole, and the links between them."""
