// Loads a scene file in three.js, and prints each object's world matrix and parent, and a light's colour, by its id.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const { ObjectLoader } = await import(pathToFileURL(join(process.env.NODE_PATH, "three/build/three.module.js")));

const scene = new ObjectLoader().parse(JSON.parse(readFileSync(process.argv[2])));
scene.updateMatrixWorld(true);
const found = {};
scene.traverse((object) => {
  if (object !== scene) {
    const parent = object.parent === scene ? null : object.parent.uuid;
    found[object.uuid] = { matrix: object.matrixWorld.elements, parent, color: object.color?.getHexString() };
  }
});
console.log(JSON.stringify(found));
