"""The project's levels as a whole: starting, opening, saving and renaming."""
