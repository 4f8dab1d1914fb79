// Loads a scene file in PlayCanvas, and prints each entity's world matrix and parent, and a light's colour, by its id.
// A second argument is the key of one of the file's several scenes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const pc = await import(pathToFileURL(join(process.env.NODE_PATH, "playcanvas/build/playcanvas.mjs")));

const canvas = { id: "game", width: 1, height: 1, getBoundingClientRect: () => ({ width: 1, height: 1 }) };
const options = new pc.AppOptions();
options.graphicsDevice = new pc.NullGraphicsDevice(canvas);
options.componentSystems = [pc.ScriptComponentSystem, pc.CameraComponentSystem, pc.LightComponentSystem];
options.resourceHandlers = [pc.SceneHandler, pc.HierarchyHandler];
const app = new pc.AppBase(canvas);
app.init(options);

const [path, key] = process.argv.slice(2);
const file = JSON.parse(readFileSync(path));
const data = key ? file[key] : file;
for (const entity of Object.values(data.entities)) {
  delete entity.components.script; // The game's scripts aren't here.
}
const root = data.settings
  ? app.loader.getHandler("scene").open(path, data).root
  : app.loader.getHandler("hierarchy").open(path, data);
const found = {};
root.forEach((entity) => {
  const color = entity.light?.color.toString(false).slice(1);
  found[entity.guid] = { matrix: [...entity.getWorldTransform().data], parent: entity.parent?.guid ?? null, color };
});
console.log(JSON.stringify(found));
