"""A prefab is a collection with entities in it. Each instance exports them as `<instance id>/<member id>`."""
