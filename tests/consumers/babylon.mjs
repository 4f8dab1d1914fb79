// Builds a scene file's meshes, lights and orbiting cameras in Babylon.js, and prints where they end up.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const load = (name) => import(pathToFileURL(join(process.env.NODE_PATH, "@babylonjs/core", `${name}.js`)));
const modules = ["Engines/nullEngine", "scene", "Meshes/mesh", "Meshes/meshBuilder", "Maths/math.vector"];
const { NullEngine, Scene, Mesh, MeshBuilder, Vector3, ArcRotateCamera, Logger } = Object.assign(
  {},
  ...(await Promise.all([...modules, "Cameras/arcRotateCamera", "Misc/logger"].map(load))),
);
Logger.LogLevels = Logger.NoneLogLevel;

const scene = new Scene(new NullEngine());
scene.useRightHandedSystem = true;
const vector = (value = [0, 0, 0]) => new Vector3(...(Array.isArray(value) ? value : [value.x, value.y, value.z]));
const builders = {
  box: (p) => MeshBuilder.CreateBox("", { width: p.width ?? 1, height: p.height ?? 1, depth: p.depth ?? 1 }),
  sphere: (p) => MeshBuilder.CreateSphere("", { diameter: p.diameter ?? 1 }),
  cylinder: (p) => MeshBuilder.CreateCylinder("", { height: 1, diameter: 1, ...p }),
  capsule: (p) => MeshBuilder.CreateCapsule("", { height: 1, radius: 0.5, ...p }),
  ground: (p) => MeshBuilder.CreateGround("", { width: p.width ?? 1, height: p.depth ?? 1 }),
  torus: (p) => MeshBuilder.CreateTorus("", { diameter: 1, thickness: 0.3, tessellation: 24, ...p }),
};

const found = {};
const meshes = {};
for (const [name, { components }] of Object.entries(JSON.parse(readFileSync(process.argv[2])).entities)) {
  const { MeshPrimitive: primitive, Mesh: model, ArcCamera: orbit } = components;
  if (primitive || model) {
    const mesh = (meshes[name] = primitive ? builders[primitive.primitive ?? "box"](primitive) : new Mesh(""));
    mesh.position = vector((primitive ?? model).position);
    mesh.rotation = vector((primitive ?? model).rotation);
    mesh.scaling.setAll(primitive ? 1 : (model.scale ?? 1));
    const size = mesh.getBoundingInfo().boundingBox.extendSize.scale(2).asArray();
    found[name] = { matrix: [...mesh.computeWorldMatrix(true).asArray()], size };
  } else if (orbit) {
    const centre = orbit.target ? meshes[orbit.target].position.add(vector(orbit.targetOffset)) : Vector3.Zero();
    const camera = new ArcRotateCamera(name, orbit.alpha, orbit.beta, orbit.distance, centre, scene);
    found[name] = { matrix: [...camera.getViewMatrix(true).clone().invert().asArray()] };
  }
}
console.log(JSON.stringify(found));
