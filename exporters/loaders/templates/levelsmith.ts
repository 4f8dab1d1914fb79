// Loads Levelsmith's JSON levels. It imports nothing, so you bring the text, with fetch or readFile:
//
//     const level = new Level(text, "town.json");

export type Vec2 = [x: number, y: number];
export type Vec3 = [x: number, y: number, z: number];
export type Vec4 = [x: number, y: number, z: number, w: number];

/** sRGB from 0 to 1, not premultiplied. */
export type Rgba = [r: number, g: number, b: number, a: number];

/** A level's name and an entity's id. */
export interface Link {
  level: string;
  entity: string;
}

//@ types

/** The fields of each kind, by its name. */
export interface Kinds {
  //@ kinds
}

export type Kind = keyof Kinds;

export interface EntityOf<K extends Kind> {
  id: string;
  name: string;
  /** An id. The transform is in world space all the same. */
  parent: string | undefined;
  position: Vec3;
  /** A quaternion. */
  rotation: Vec4;
  scale: Vec3;
  tags: string[];
  components: Components;
  //@ entity_keys
  kind: K;
  fields: Kinds[K];
}

/** Test its `kind`, and its `fields` have that kind's type. */
export type Entity = { [K in Kind]: EntityOf<K> }[Kind];

export interface Tile {
  type: TileType;
  /** Quarter turns, anticlockwise from above. */
  turns: number;
  /** 0 to 5: single, end, straight, corner, T, crossing. */
  piece: number;
  variant: number;
}

/** It starts at the lowest corner of cell (i, j), and runs along i (axis 0) or j (axis 1). */
export type Edge = [i: number, j: number, axis: number];

/** What one call of `applyLive` did. */
export interface Changes {
  /** The ids of those that were set or removed. */
  entities: Set<string>;
  settings: boolean;
  layers: boolean;
  /** Why a line was skipped. */
  error: string | undefined;
}

export class LevelError extends Error {
  override name = "LevelError";
}

const VERSION = 1;
const FARTHEST_CELL = 1_000_000;
const MOST_CELLS = 2048 * 2048;
const STRAIGHT = 2;
/** The numbers that a layer has for each cell, and the highest of each. */
const GRIDS = [["rows", FARTHEST_CELL], ["turns", 3], ["pieces", 5], ["variants", 255]] as const;

export class Level {
  readonly id: string;
  readonly name: string;
  readonly space: Space;
  settings: Settings;
  /** By id. Those of a kind that the project doesn't have are left out. */
  readonly entities = new Map<string, Entity>();
  layers: Layer[] = [];
  /** Names the last kind or enum value that was passed over, because this loader lacks it. */
  warning: string | undefined;
  private liveHeader = "";
  private liveOffset = 0;

  /** Throws a `LevelError` that names the file and the cause. */
  constructor(text: string, file: string) {
    const json = this.parse(text, file);
    checkVersion(json.get("levelsmith", json.get("levelsmith_prefab").value));
    this.id = json.get("id", "").text();
    this.name = json.get("name", file.replace(/^.*[\\/]|\.[^.]*$/g, "")).text();
    this.space = readSpace(json.get("space", {}));
    this.settings = readSettings(json.get("settings", {}));
    json.get("entities", []).list((entity) => this.setEntity(entity, false));
    json.get("layers", []).list((source) => {
      const layer = new Layer().describe(source, this.settings);
      layer.paint(source.get("origin", [0, 0]), source);
      layer.setEdges(source.get("edges", []));
      this.layers.push(layer);
    });
  }

  ofKind<K extends Kind>(kind: K): EntityOf<K>[] {
    const all: EntityOf<Kind>[] = [...this.entities.values()];
    return all.filter((entity): entity is EntityOf<K> => entity.kind === kind);
  }

  /** Undefined if the link is not set, or doesn't lead to an entity of this level. */
  resolve(link: Link | null): Entity | undefined {
    return link && (link.level === this.name || link.level === ".") ? this.entities.get(link.entity) : undefined;
  }

  /** The tile above or below a point. */
  tileAt(layer: Layer, [x, y, z]: Vec3): Tile | undefined {
    const second = this.space.up === "y" ? z : y;
    return layer.tile(Math.floor(x / layer.tileSize), Math.floor(second / layer.tileSize));
  }

  /** The file of live changes, from the folder of levelsmith.toml. */
  get livePath(): string {
    return `.levelsmith/live/${this.name}.jsonl`;
  }

  /** Follows the editor. Give it the whole text of `livePath`, as often as you like. */
  applyLive(text: string): Changes {
    const changes: Changes = { entities: new Set(), settings: false, layers: false, error: undefined };
    const attempt = (line: string, apply: (json: Json) => void): void => {
      try {
        apply(this.parse(line, this.livePath));
      } catch (error) {
        if (!(error instanceof LevelError)) throw error;
        changes.error = error.message;
      }
    };
    const header = text.slice(0, text.indexOf("\n") + 1);
    if (!header) return changes;
    if (header !== this.liveHeader) {
      attempt(header, (json) => checkVersion(json.get("levelsmith_live")));
      if (changes.error) return changes;
      this.liveHeader = header;
      this.liveOffset = header.length;
    }
    for (let end; (end = text.indexOf("\n", this.liveOffset)) >= 0; this.liveOffset = end + 1) {
      attempt(text.slice(this.liveOffset, end), (json) => this.apply(json, changes));
    }
    return changes;
  }

  /** The text for `.levelsmith/live/player.json`, which tells the editor where the player's feet are. */
  playerReport(position: Vec3, rotation: Vec4 = [0, 0, 0, 1]): string {
    return JSON.stringify({ level: this.name, position, rotation });
  }

  private parse(text: string, name: string): Json {
    return Json.parse(text, { name, warn: (warning) => (this.warning = warning) });
  }

  private apply(json: Json, changes: Changes): void {
    const op = json.get("op").value;
    if (op === "set") {
      changes.entities.add(this.setEntity(json.get("entity"), true));
    } else if (op === "remove") {
      const id = json.get("id").text();
      this.entities.delete(id);
      changes.entities.add(id);
    } else if (op === "settings") {
      this.settings = readSettings(json.get("settings"));
      changes.settings = true;
    } else if (op === "layers") {
      const sources = json.get("layers").list((source) => source);
      this.layers = sources.map((source, index) => (this.layers[index] ?? new Layer()).describe(source, this.settings));
      changes.layers = true;
    } else if (op === "tiles" || op === "edges") {
      const layer = this.layers[json.get("layer").int()] ?? json.get("layer").fail("within its range");
      if (op === "tiles") layer.paint(json.get("origin"), json.get("grids"));
      else layer.setEdges(json.get("edges"));
      changes.layers = true;
    }
  }

  private setEntity(source: Json, mayReplace: boolean): string {
    const id = source.get("id").text();
    const name = source.get("name", id).text();
    const json = source.about(`entity ${JSON.stringify(name)}`);
    const kind = json.get("kind").text();
    if (!mayReplace && this.entities.has(id)) throw json.error("another has the same id");
    if (!hasKey(KIND_READERS, kind)) {
      json.get("kind").warnOfUnknown();
      this.entities.delete(id);
      return id;
    }
    const entity: EntityOf<Kind> = {
      id,
      name,
      parent: json.get("parent").optional((parent) => parent.text()),
      position: json.get("position").vec3(),
      rotation: json.get("rotation", [0, 0, 0, 1]).vec4(),
      scale: json.get("scale", [1, 1, 1]).vec3(),
      tags: json.get("tags", []).list((tag) => tag.text()),
      components: readComponents(json.get("components", {})),
      //@ entity_readers
      kind,
      fields: KIND_READERS[kind](json.get("fields", {})),
    };
    this.entities.set(id, entity as Entity);
    return id;
  }
}

/** Translation * rotation * scale, column by column, as WebGL has it. */
export function matrixOf(entity: EntityOf<Kind>): number[] {
  const axes = [turned(entity, [1, 0, 0]), turned(entity, [0, 1, 0]), turned(entity, [0, 0, 1])];
  return [...axes.flatMap((axis) => [...axis, 0]), ...entity.position, 1];
}

/** Takes an offset in the entity's own axes to a point in the world. */
export function toWorld(entity: EntityOf<Kind>, offset: Vec3): Vec3 {
  const [x, y, z] = turned(entity, offset);
  return [entity.position[0] + x, entity.position[1] + y, entity.position[2] + z];
}

function turned({ rotation: [x, y, z, w], scale }: EntityOf<Kind>, offset: Vec3): Vec3 {
  const [a, b, c] = [offset[0] * scale[0], offset[1] * scale[1], offset[2] * scale[2]];
  const k = 2 / (x * x + y * y + z * z + w * w || 1);
  const [tx, ty, tz] = [k * (y * c - z * b), k * (z * a - x * c), k * (x * b - y * a)];
  return [a + w * tx + y * tz - z * ty, b + w * ty + z * tx - x * tz, c + w * tz + x * ty - y * tx];
}

export class Layer {
  name = "";
  height = 0;
  /** The side of a cell. */
  tileSize = 1;
  palette: TileType[] = [];
  visible = true;
  /** Every filled cell is within this rectangle. */
  bounds = { i: 0, j: 0, width: 0, depth: 0 };
  /** Goes up with each live change to this layer. */
  revision = 0;
  private cells = new Int32Array();
  private readonly walls = new Map<string, { edge: Edge; cell: number[] }>();

  tile(i: number, j: number): Tile | undefined {
    const { i: firstI, j: firstJ, width, depth } = this.bounds;
    if (!(i >= firstI && i < firstI + width && j >= firstJ && j < firstJ + depth)) return undefined;
    const start = this.indexOf(i, j);
    return this.tileOf(this.cells.subarray(start, start + GRIDS.length));
  }

  edge(i: number, j: number, axis: number): Tile | undefined {
    return this.tileOf(this.walls.get(`${i},${j},${axis}`)?.cell ?? []);
  }

  /** The edges that have a wall. */
  get edges(): Edge[] {
    return Array.from(this.walls.values(), (wall) => wall.edge);
  }

  /** For `Level`, as are `paint` and `setEdges`. */
  describe(json: Json, settings: Settings): this {
    this.name = json.get("name", "layer").text();
    this.height = json.get("height", 0).float();
    this.tileSize = json.get("tile", settings.grid.tile).float();
    this.palette = json.get("palette", []).list(readTileType);
    this.visible = json.get("visible", true).bool();
    this.revision++;
    return this;
  }

  paint(origin: Json, json: Json): void {
    const [i, j, extra] = origin.list((part) => part.within(-FARTHEST_CELL, FARTHEST_CELL));
    if (i === undefined || j === undefined || extra !== undefined) return origin.fail("two whole numbers");
    const grids = GRIDS.map(([key, highest]) => {
      return json.get(key, []).list((row) => row.list((number) => number.within(0, highest)));
    });
    const width = grids.flat().reduce((widest, row) => Math.max(widest, row.length), 0);
    const depth = Math.max(...grids.map((grid) => grid.length));
    if (!width) return;
    this.reach(json, i, j, i + width, j + depth);
    for (let row = 0; row < depth; row++) {
      let index = this.indexOf(i, j + row);
      for (let column = 0; column < width; column++) {
        for (const grid of grids) this.cells[index++] = grid[row]?.[column] ?? 0;
      }
    }
    this.revision++;
  }

  setEdges(json: Json): void {
    json.list((row) => {
      const parts = row.list((part) => part);
      const part = (index: number): Json => parts[index] ?? row.fail("six whole numbers");
      const place = (index: number): number => part(index).within(-FARTHEST_CELL, FARTHEST_CELL);
      const edge: Edge = [place(0), place(1), part(2).within(0, 1)];
      const cell = [part(3).within(0, FARTHEST_CELL), part(4).within(0, 3), STRAIGHT, part(5).within(0, 255)];
      if (cell[0]) this.walls.set(edge.join(), { edge, cell });
      else this.walls.delete(edge.join());
    });
    this.revision++;
  }

  private tileOf([number = 0, turns = 0, piece = 0, variant = 0]: Iterable<number>): Tile | undefined {
    const type = this.palette[number - 1];
    return type && { type, turns, piece, variant };
  }

  private indexOf(i: number, j: number): number {
    return ((j - this.bounds.j) * this.bounds.width + i - this.bounds.i) * GRIDS.length;
  }

  /** Grows to reach the cells from (i, j) up to (endI, endJ). */
  private reach(json: Json, i: number, j: number, endI: number, endJ: number): void {
    const { bounds: old, cells } = this;
    if (old.width) {
      [i, j] = [Math.min(i, old.i), Math.min(j, old.j)];
      [endI, endJ] = [Math.max(endI, old.i + old.width), Math.max(endJ, old.j + old.depth)];
    }
    const [width, depth] = [endI - i, endJ - j];
    if (width === old.width && depth === old.depth) return;
    if (width * depth > MOST_CELLS) throw json.error("it has too many cells");
    this.bounds = { i, j, width, depth };
    this.cells = new Int32Array(width * depth * GRIDS.length);
    const length = old.width * GRIDS.length;
    for (let row = 0; row < old.depth; row++) {
      this.cells.set(cells.subarray(row * length, (row + 1) * length), this.indexOf(old.i, old.j + row));
    }
  }
}

interface JsonFile {
  name: string;
  warn(warning: string): void;
}

/** A value that knows where it is, so that an error can say so. */
class Json {
  readonly value: unknown;
  private readonly file: JsonFile;
  private readonly subject: string;
  private readonly parent: Json | undefined;
  private readonly key: string | number;

  private constructor(value: unknown, file: JsonFile, subject = "", parent?: Json, key: string | number = "") {
    this.value = value;
    this.file = file;
    this.subject = subject;
    this.parent = parent;
    this.key = key;
  }

  /** A level that was edited by hand may have comments and trailing commas. */
  static parse(text: string, file: JsonFile): Json {
    const blanked = (match: string): string => (match.startsWith('"') ? match : match.replace(/./g, " "));
    const plain = text
      .replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\/\/.*|\/\*[^]*?\*\/|^\uFEFF/g, blanked)
      .replace(/"[^"\\]*(?:\\.[^"\\]*)*"|,(?=\s*[\]}])/g, blanked);
    try {
      return new Json(JSON.parse(plain), file);
    } catch (error) {
      throw new LevelError(`${file.name}: this is not JSON: ${(error as Error).message}`);
    }
  }

  /** Has errors name a subject in place of the way to it. */
  about(subject: string): Json {
    return new Json(this.value, this.file, subject);
  }

  error(cause: string): LevelError {
    const keys = [];
    for (let step: Json = this; step.parent; step = step.parent) keys.unshift(step.key);
    return new LevelError([this.file.name, this.subject, keys.join("."), cause].filter((part) => part).join(": "));
  }

  fail(wanted: string): never {
    if (this.value === undefined) throw this.error("it is missing");
    throw this.error(`${JSON.stringify(this.value).slice(0, 60)} is not ${wanted}`);
  }

  warnOfUnknown(): undefined {
    this.file.warn(this.error(`${JSON.stringify(this.value)} is not known to this loader`).message);
    return undefined;
  }

  /** A key that is absent or null gives the fallback. */
  get(key: string, fallback?: unknown): Json {
    if (typeof this.value !== "object" || !this.value || Array.isArray(this.value)) this.fail("a map");
    const map = this.value as Record<string, unknown>;
    return new Json((hasKey(map, key) ? map[key] : null) ?? fallback, this.file, this.subject, this, key);
  }

  list<T>(read: (item: Json) => T): T[] {
    if (!Array.isArray(this.value)) this.fail("a list");
    return this.value.map((item, index) => read(new Json(item, this.file, this.subject, this, index)));
  }

  optional<T>(read: (json: Json) => T): T | undefined {
    return this.value === undefined ? undefined : read(this);
  }

  bool(): boolean {
    return typeof this.value === "boolean" ? this.value : this.fail("true or false");
  }

  int(): number {
    return Number.isInteger(this.value) ? this.float() : this.fail("a whole number");
  }

  within(low: number, high: number): number {
    const number = this.int();
    return number >= low && number <= high ? number : this.fail("within its range");
  }

  float(): number {
    return typeof this.value === "number" ? this.value : this.fail("a number");
  }

  text(): string {
    return typeof this.value === "string" ? this.value : this.fail("text");
  }

  /** Undefined if it is absent, or a name that isn't among them. */
  oneOf<T extends string>(names: readonly T[]): T | undefined {
    return this.optional(() => names.find((name) => name === this.text()) ?? this.warnOfUnknown());
  }

  someOf<T extends string>(names: readonly T[]): T[] {
    return this.list((item) => item.oneOf(names)).filter((name): name is T => name !== undefined);
  }

  vec2(): Vec2 {
    return this.floats(2, "two numbers") as Vec2;
  }

  vec3(): Vec3 {
    return this.floats(3, "three numbers") as Vec3;
  }

  vec4(): Vec4 {
    return this.floats(4, "four numbers") as Vec4;
  }

  scale(): Vec3 {
    return typeof this.value === "number" ? [this.value, this.value, this.value] : this.vec3();
  }

  color(): Rgba {
    return Array.isArray(this.value) && this.value.length === 4 ? this.vec4() : [...this.vec3(), 1];
  }

  link(): Link | null {
    if (this.value === undefined || this.value === null) return null;
    return { level: this.get("level").text(), entity: this.get("entity").text() };
  }

  private floats(count: number, wanted: string): number[] {
    if (!Array.isArray(this.value) || this.value.length !== count) this.fail(wanted);
    return this.list((part) => part.float());
  }
}

function hasKey<T extends object>(map: T, key: string): key is string & keyof T {
  return Object.prototype.hasOwnProperty.call(map, key);
}

function checkVersion(json: Json): void {
  const file = json.about("");
  if (typeof json.value !== "number") throw file.error("this is not a file of Levelsmith's");
  if (json.value > VERSION) throw file.error("its version is newer than this loader reads. Generate the loader again");
}

const KIND_READERS: { [K in Kind]: (json: Json) => Kinds[K] } = {
  //@ kind_readers
};

//@ readers
