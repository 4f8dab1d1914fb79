"""The scene JSON of BabylonJS Market's entity-component system."""
