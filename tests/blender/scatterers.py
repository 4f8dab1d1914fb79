"""Each of Blender's ways to multiply objects, set up as a designer would."""

import bpy

POINTS = [(10, 0, 0), (20, 0, 0), (20, 30, 0)]


def mesh_object(name="Points", points=POINTS, faces=()):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], faces)
    obj = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(obj)
    return obj


class Nodes:
    """A new node group. With an object, it is that one's modifier."""

    def __init__(self, obj=None):
        self.tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
        for direction in ("INPUT", "OUTPUT"):
            self.tree.interface.new_socket("Geometry", in_out=direction, socket_type="NodeSocketGeometry")
        self.input, self.output = self.tree.nodes.new("NodeGroupInput"), self.tree.nodes.new("NodeGroupOutput")
        if obj:
            self.modifier = obj.modifiers.new("Scatter", "NODES")
            self.modifier.node_group = self.tree

    def add(self, type, inputs=None, **settings):
        node = self.tree.nodes.new(type if "Node" in type else f"GeometryNode{type}")
        for name, value in settings.items():
            setattr(node, name, value)
        for name, value in (inputs or {}).items():
            self.feed(node.inputs[name], value)
        return node

    def feed(self, socket, value):
        if isinstance(value, bpy.types.Node):
            value = next((it for it in value.outputs if it.type == "GEOMETRY"), value.outputs[0])
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        else:
            socket.default_value = value

    def info(self, source, inputs=None):
        type = "CollectionInfo" if isinstance(source, bpy.types.Collection) else "ObjectInfo"
        return self.add(type, {0: source} | (inputs or {}))

    def on_points(self, instance, inputs=None):
        return self.add("InstanceOnPoints", {"Points": self.input, "Instance": instance} | (inputs or {}))

    def show(self, *nodes):
        joined = self.add("JoinGeometry")
        for node in nodes:
            self.feed(joined.inputs[0], node)
        self.feed(self.output.inputs[0], joined if nodes[1:] else nodes[0])


def by_nodes(source, info=None, placing=None, obj=None):
    obj = obj or mesh_object()
    nodes = Nodes(obj)
    nodes.show(nodes.on_points(nodes.info(source, info), placing))
    return obj


def on_vertices(child):
    child.parent = obj = mesh_object()
    obj.instance_type = "VERTS"
    return obj


def on_faces(child):
    corners = [(x + dx, y + dy, z) for x, y, z in POINTS for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    child.parent = obj = mesh_object(points=corners, faces=[range(at, at + 4) for at in (0, 4, 8)])
    obj.instance_type, obj.show_instancer_for_viewport = "FACES", False
    return obj


def as_particles(source, type="HAIR"):
    obj = mesh_object()
    settings = obj.modifiers.new("Particles", "PARTICLE_SYSTEM").particle_system.settings
    settings.type, settings.count, settings.emit_from, settings.use_emit_random = type, 3, "VERT", False
    settings.particle_size, settings.hair_length = 1, 1
    if isinstance(source, bpy.types.Collection):
        settings.render_type, settings.instance_collection, settings.use_whole_collection = "COLLECTION", source, True
    else:
        settings.render_type, settings.instance_object = "OBJECT", source
    return obj
