// Bakes a navigation .obj with Recast, and prints the corners of the way between each pair of points, or null.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const load = (file) => import(pathToFileURL(join(process.env.NODE_PATH, "recast-navigation", file)));
const { init, NavMeshQuery } = await load("index.mjs");
const { generateSoloNavMesh } = await load("generators.mjs");
await init();

const lines = readFileSync(process.argv[2], "utf8").split("\n");
const numbers = (start) => lines.filter((it) => it.startsWith(start)).flatMap((it) => it.split(" ").slice(1).map(Number));
// A walker who is 0.3 m in radius and 1.8 m tall, and climbs 0.5 m.
const walker = { cs: 0.15, ch: 0.1, walkableRadius: 2, walkableHeight: 18, walkableClimb: 5, walkableSlopeAngle: 50 };
const baked = generateSoloNavMesh(numbers("v "), numbers("f ").map((number) => number - 1), walker);
if (!baked.success) throw new Error(baked.error);

const query = new NavMeshQuery(baked.navMesh);
const point = ([x, y, z]) => ({ x, y, z });
const ways = JSON.parse(process.argv[3]).map(([from, to]) => {
  const path = query.computePath(point(from), point(to)).path.map(({ x, y, z }) => [x, y, z]);
  const arrives = path.length > 0 && Math.hypot(...path.at(-1).map((part, axis) => part - to[axis])) < 0.6;
  return arrives ? path : null;
});
console.log(JSON.stringify(ways));
