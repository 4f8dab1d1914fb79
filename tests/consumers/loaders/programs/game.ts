// Answers the tests' commands.
import { type Entity, type Layer, Level, LevelError, matrixOf, toWorld } from "./levelsmith.js";

declare function require(name: string): any;
const fs = require("fs");
let level: Level;

function showEntity(it: Entity): unknown {
  const common = [it.id, it.name, it.parent, it.position, it.rotation, it.scale, it.tags, Object.values(it.components)];
  return [[...common, it.prefab, it.local], it.kind, it.fields, matrixOf(it), toWorld(it, [1, 2, 3])];
}

function showLayer(layer: Layer): unknown {
  const tiles = [];
  for (let i = -20; i < 20; i++) for (let j = -20; j < 20; j++) for (let axis = -1; axis < 2; axis++) {
    const tile = axis < 0 ? layer.tile(i, j) : layer.edge(i, j, axis);
    if (tile) tiles.push([i, j, axis, tile.type.name, tile.turns, tile.piece, tile.variant]);
  }
  return [[layer.name, layer.height, layer.tileSize, layer.palette, layer.visible], tiles];
}

function use(): unknown {
  const full = level.entities.get("full");
  if (full?.kind !== "chest") return null;
  const [chest, odd] = [full.fields, level.ofKind("class")[0]!.fields];
  // @ts-expect-error: a chest has no such metal.
  chest.metal === "tin";
  return [
    level.ofKind("chest").length, level.resolve(chest.guard)?.name, !!level.resolve(chest.guards[1]!),
    chest.metal === "iron", chest.bag.drops[0]?.weight, full.components.Health?.max, odd.hit_points, odd["2nd"],
    level.tileAt(level.layers[0]!, [-0.5, 9, 2.5])?.type.fields.damage,
  ];
}

function answer(order: string, path: string): unknown {
  if (order === "load") {
    try {
      level = new Level(fs.readFileSync(path, "utf8"), path);
      return null;
    } catch (error) {
      return error instanceof LevelError ? error.message : [String(error)];
    }
  }
  if (order === "live") {
    const file = `${path}/${level.livePath}`;
    const changes = level.applyLive(fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "");
    return [[...changes.entities], changes.settings, changes.layers, changes.error];
  }
  if (order === "tell") {
    const folder = `${path}/.levelsmith/live`;
    if (fs.existsSync(folder)) fs.writeFileSync(`${folder}/player.json`, level.playerReport([1.5, 2, -3], [0, 1, 0, 0]));
    return null;
  }
  if (order === "warn") return level.warning ?? null;
  if (order !== "show") return use();
  const entities = [...level.entities.values()].map(showEntity);
  return [[level.id, level.name, level.space], level.settings, entities, level.layers.map(showLayer)];
}

require("readline").createInterface({ input: require("process").stdin }).on("line", (line: string) => {
  require("process").stdout.write(`${JSON.stringify(answer(line.slice(0, 4), line.slice(5)))}\n`);
});
