//! Loads Levelsmith's JSON levels. It needs `serde` with the feature `derive`, and `serde_json`.
//! Add `mod levelsmith;` to your crate, and start with [`Level::load`].

#![allow(dead_code, non_camel_case_types, non_snake_case, clippy::all)]
#![cfg_attr(rustfmt, rustfmt_skip)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::{fmt, mem};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{json, Value};

const VERSION: f64 = 1.0;
const FARTHEST_CELL: i32 = 1_000_000;
const MOST_CELLS: i64 = 2048 * 2048;
const STRAIGHT: u32 = 2;
/// The numbers that a layer has for each cell, and the highest of each.
const GRIDS: [(&str, u32); 4] = [("rows", u32::MAX), ("turns", 3), ("pieces", 5), ("variants", 255)];

/// sRGB from 0 to 1, not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Vec<f32>", into = "[f32; 4]")]
pub struct Rgba {
    pub r: f32,
    pub g: f32,
    pub b: f32,
    pub a: f32,
}

impl TryFrom<Vec<f32>> for Rgba {
    type Error = &'static str;

    fn try_from(parts: Vec<f32>) -> Result<Self, Self::Error> {
        match parts[..] {
            [r, g, b] => Ok(Self { r, g, b, a: 1.0 }),
            [r, g, b, a] => Ok(Self { r, g, b, a }),
            _ => Err("it is not three or four numbers"),
        }
    }
}

impl From<Rgba> for [f32; 4] {
    fn from(color: Rgba) -> Self {
        [color.r, color.g, color.b, color.a]
    }
}

/// A level's name and an entity's id.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Link {
    pub level: String,
    pub entity: String,
}

//@ types

/// The fields of one kind.
pub trait Fields {
    fn of(kind: &Kind) -> Option<&Self>;
}

macro_rules! kinds {
    ($($name:literal => $variant:ident($fields:ty),)*) => {
        /// What an entity is, with its fields.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(untagged)]
        pub enum Kind {
            $($variant($fields),)*
        }

        impl Kind {
            /// As the project file spells it.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Kind::$variant(_) => $name,)*
                }
            }

            fn read(name: &str, entity: &Value, unknown: &mut Unknown) -> Result<Option<Kind>, String> {
                Ok(match name {
                    $($name => Some(Kind::$variant(read_known(entity, "fields", unknown)?)),)*
                    _ => {
                        *unknown = Some(format!("kind: {name:?}"));
                        None
                    }
                })
            }
        }

        $(impl Fields for $fields {
            fn of(kind: &Kind) -> Option<&Self> {
                if let Kind::$variant(fields) = kind { Some(fields) } else { None }
            }
        })*
    };
}

kinds! {
    //@ kinds
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entity {
    pub id: String,
    pub name: String,
    /// An id. The transform is in world space all the same.
    pub parent: Option<String>,
    pub position: [f32; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
    pub tags: Vec<String>,
    pub components: Components,
    //@ entity_keys
    pub kind: Kind,
}

impl Entity {
    /// Translation * rotation * scale, as four columns.
    pub fn matrix(&self) -> [[f32; 4]; 4] {
        let ([x, y, z, w], [sx, sy, sz], [px, py, pz]) = (self.rotation, self.scale, self.position);
        let norm = x * x + y * y + z * z + w * w;
        let k = if norm > 0.0 { 2.0 / norm } else { 0.0 };
        [
            [sx * (1.0 - k * (y * y + z * z)), sx * k * (x * y + z * w), sx * k * (x * z - y * w), 0.0],
            [sy * k * (x * y - z * w), sy * (1.0 - k * (x * x + z * z)), sy * k * (y * z + x * w), 0.0],
            [sz * k * (x * z + y * w), sz * k * (y * z - x * w), sz * (1.0 - k * (x * x + y * y)), 0.0],
            [px, py, pz, 1.0],
        ]
    }

    /// Takes an offset in the entity's own axes to a point in the world.
    pub fn to_world(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        let m = self.matrix();
        [0, 1, 2].map(|row| m[0][row] * x + m[1][row] * y + m[2][row] * z + m[3][row])
    }

    /// Gives `None` for a kind that the project doesn't have.
    fn read(id: &str, name: &str, json: &Value, unknown: &mut Unknown) -> Result<Option<Self>, String> {
        let kind = match Kind::read(&require::<String>(json, "kind")?, json, unknown)? {
            Some(kind) => kind,
            None => return Ok(None),
        };
        Ok(Some(Self {
            id: id.into(),
            name: name.into(),
            parent: read(json, "parent")?,
            position: require(json, "position")?,
            rotation: read(json, "rotation")?.unwrap_or([0.0, 0.0, 0.0, 1.0]),
            scale: read(json, "scale")?.unwrap_or([1.0; 3]),
            tags: read(json, "tags")?.unwrap_or_default(),
            components: read_known(json, "components", unknown)?,
            //@ entity_readers
            kind,
        }))
    }
}

/// Its text names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub file: String,
    pub cause: String,
}

impl Error {
    fn new(file: &Path, cause: impl fmt::Display) -> Self {
        Self { file: file.display().to_string(), cause: cause.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.file, self.cause)
    }
}

impl std::error::Error for Error {}

/// What one call of [`Level::apply_live`] did.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// The ids of those that were set or removed.
    pub entities: BTreeSet<String>,
    pub settings: bool,
    pub layers: bool,
    /// Why a line was skipped.
    pub error: Option<Error>,
}

#[derive(Clone, Debug, Default)]
pub struct Level {
    pub id: String,
    pub name: String,
    pub space: Space,
    pub settings: Settings,
    /// By id. Those of a kind that the project doesn't have are left out.
    pub entities: BTreeMap<String, Entity>,
    pub layers: Vec<Layer>,
    /// Names the last kind or enum value that was passed over, because this loader lacks it.
    pub warning: Option<String>,
    live_header: Vec<u8>,
    live_offset: u64,
}

impl Level {
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::parse(&fs::read(path).map_err(|cause| Error::new(path, cause))?, path)
    }

    pub fn parse(text: &[u8], file: impl AsRef<Path>) -> Result<Self, Error> {
        let file = file.as_ref();
        parse_json(text).and_then(|json| Self::read(&json, file)).map_err(|cause| Error::new(file, cause))
    }

    /// `for (entity, door) in level.of_kind::<Door>()`
    pub fn of_kind<'a, F: Fields + 'a>(&'a self) -> impl Iterator<Item = (&'a Entity, &'a F)> {
        self.entities.values().filter_map(|entity| Some((entity, F::of(&entity.kind)?)))
    }

    /// `None` if the link is not set, or doesn't lead to an entity of this level.
    pub fn resolve(&self, link: &Option<Link>) -> Option<&Entity> {
        let link = link.as_ref().filter(|link| link.level == self.name || link.level == ".")?;
        self.entities.get(&link.entity)
    }

    /// The tile above or below a point.
    pub fn tile_at<'a>(&self, layer: &'a Layer, [x, y, z]: [f32; 3]) -> Option<Tile<'a>> {
        let second = if self.space.up == UpAxis::Y { z } else { y };
        layer.tile((x / layer.tile_size).floor() as i32, (second / layer.tile_size).floor() as i32)
    }

    /// Call it each frame to follow the editor. `project` is the folder of levelsmith.toml.
    pub fn apply_live(&mut self, project: impl AsRef<Path>) -> Changes {
        let path = project.as_ref().join(format!(".levelsmith/live/{}.jsonl", self.name));
        let (mut changes, mut unknown) = (Changes::default(), None);
        match File::open(&path).and_then(|mut file| self.new_lines(&mut file)) {
            Ok(lines) => {
                for line in lines.split_inclusive(|&byte| byte == b'\n') {
                    if let Err(cause) = parse_json(line).and_then(|json| self.apply(&json, &mut changes, &mut unknown)) {
                        changes.error = Some(Error::new(&path, cause));
                    }
                }
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            Err(cause) => changes.error = Some(Error::new(&path, cause)),
        }
        self.warn_of(unknown, &path);
        changes
    }

    /// Tells the editor where the player's feet are.
    pub fn report_player(&self, project: impl AsRef<Path>, position: [f32; 3], rotation: [f32; 4]) {
        let report = json!({"level": self.name, "position": position, "rotation": rotation});
        // It fails if the folder isn't there, and then nobody is listening.
        let _ = fs::write(project.as_ref().join(".levelsmith/live/player.json"), report.to_string());
    }

    fn read(json: &Value, file: &Path) -> Result<Self, String> {
        check_version(json.get("levelsmith").unwrap_or(&json["levelsmith_prefab"]))?;
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let mut unknown = None;
        let mut level = Self {
            id: read(json, "id")?.unwrap_or_default(),
            name: read(json, "name")?.unwrap_or_else(|| stem.into_owned()),
            space: read_known(json, "space", &mut unknown)?,
            settings: read_known(json, "settings", &mut unknown)?,
            ..Self::default()
        };
        for entity in items(json, "entities")? {
            level.set_entity(entity, false, &mut unknown)?;
        }
        for (index, source) in items(json, "layers")?.iter().enumerate() {
            let layer = Layer::read(source, &level.settings, &mut unknown);
            level.layers.push(layer.map_err(|cause| format!("layers.{index}: {cause}"))?);
        }
        level.warn_of(unknown, file);
        Ok(level)
    }

    fn warn_of(&mut self, unknown: Unknown, file: &Path) {
        if let Some(what) = unknown {
            self.warning = Some(format!("{}: {what} is not known to this loader", file.display()));
        }
    }

    fn set_entity(&mut self, json: &Value, may_replace: bool, unknown: &mut Unknown) -> Result<String, String> {
        let id: String = require(json, "id").map_err(|cause| format!("an entity's {cause}"))?;
        let name = read(json, "name")?.unwrap_or_else(|| id.clone());
        let mut its_unknown = None;
        let entity = if !may_replace && self.entities.contains_key(&id) {
            Err("another has the same id".into())
        } else {
            Entity::read(&id, &name, json, &mut its_unknown)
        };
        if let Some(what) = its_unknown {
            *unknown = Some(format!("entity {name:?}: {what}"));
        }
        match entity.map_err(|cause| format!("entity {name:?}: {cause}"))? {
            Some(entity) => self.entities.insert(id.clone(), entity),
            None => self.entities.remove(&id),
        };
        Ok(id)
    }

    /// Returns the lines that have been written whole since the last call.
    fn new_lines(&mut self, file: &mut File) -> io::Result<Vec<u8>> {
        loop {
            let (mut lines, mut header) = (Vec::new(), Vec::new());
            file.seek(SeekFrom::Start(self.live_offset))?;
            file.read_to_end(&mut lines)?;
            // Read last: if it is still the same, the lines belong to it.
            file.rewind()?;
            file.take(128).read_to_end(&mut header)?;
            match header.iter().position(|&byte| byte == b'\n') {
                Some(end) => header.truncate(end + 1),
                None => return Ok(Vec::new()),
            }
            if header == self.live_header {
                lines.truncate(lines.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
                self.live_offset += lines.len() as u64;
                return Ok(lines);
            }
            parse_json(&header)
                .and_then(|json| check_version(&json["levelsmith_live"]))
                .map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, cause))?;
            self.live_offset = header.len() as u64;
            self.live_header = header;
        }
    }

    fn apply(&mut self, json: &Value, changes: &mut Changes, unknown: &mut Unknown) -> Result<(), String> {
        match json["op"].as_str() {
            Some("set") => {
                changes.entities.insert(self.set_entity(&json["entity"], true, unknown)?);
            }
            Some("remove") => {
                let id: String = require(json, "id")?;
                self.entities.remove(&id);
                changes.entities.insert(id);
            }
            Some("settings") => {
                self.settings = read_known(json, "settings", unknown)?;
                changes.settings = true;
            }
            Some("layers") => {
                let sources = items(json, "layers")?;
                changes.layers = true;
                self.layers.resize_with(sources.len(), Layer::default);
                for (layer, source) in self.layers.iter_mut().zip(sources) {
                    layer.describe(source, &self.settings, unknown)?;
                }
            }
            Some(op @ ("tiles" | "edges")) => {
                let layer = self.layers.get_mut(require::<usize>(json, "layer")?).ok_or("there is no such layer")?;
                changes.layers = true;
                if op == "tiles" {
                    layer.paint(require(json, "origin")?, &json["grids"])?;
                } else {
                    layer.set_edges(json)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile<'a> {
    pub tile_type: &'a TileType,
    /// Quarter turns, anticlockwise from above.
    pub turns: u32,
    /// 0 to 5: single, end, straight, corner, T, crossing.
    pub piece: u32,
    pub variant: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub name: String,
    pub height: f32,
    /// The side of a cell.
    pub tile_size: f32,
    pub palette: Vec<TileType>,
    pub visible: bool,
    /// Goes up with each live change to this layer.
    pub revision: u32,
    first: [i32; 2],
    end: [i32; 2],
    cells: Vec<[u32; GRIDS.len()]>,
    walls: BTreeMap<(i32, i32, u8), [u32; GRIDS.len()]>,
}

impl Layer {
    pub fn tile(&self, i: i32, j: i32) -> Option<Tile<'_>> {
        let is_inside = (self.first[0]..self.end[0]).contains(&i) && (self.first[1]..self.end[1]).contains(&j);
        self.tile_of(*is_inside.then(|| &self.cells[self.index_of(i, j)])?)
    }

    /// An edge starts at the lowest corner of cell (i, j), and runs along i (axis 0) or j (axis 1).
    pub fn edge(&self, i: i32, j: i32, axis: u8) -> Option<Tile<'_>> {
        self.tile_of(*self.walls.get(&(i, j, axis))?)
    }

    /// Each filled cell.
    pub fn tiles(&self) -> impl Iterator<Item = ((i32, i32), Tile<'_>)> {
        let cells = (self.first[1]..self.end[1]).flat_map(|j| (self.first[0]..self.end[0]).map(move |i| (i, j)));
        cells.filter_map(|(i, j)| Some(((i, j), self.tile(i, j)?)))
    }

    /// Each edge that has a wall.
    pub fn edges(&self) -> impl Iterator<Item = ((i32, i32, u8), Tile<'_>)> {
        self.walls.iter().filter_map(|(&edge, &cell)| Some((edge, self.tile_of(cell)?)))
    }

    fn tile_of(&self, [number, turns, piece, variant]: [u32; GRIDS.len()]) -> Option<Tile<'_>> {
        Some(Tile { tile_type: self.palette.get(number.checked_sub(1)? as usize)?, turns, piece, variant })
    }

    fn index_of(&self, i: i32, j: i32) -> usize {
        ((j - self.first[1]) * (self.end[0] - self.first[0]) + i - self.first[0]) as usize
    }

    fn read(json: &Value, settings: &Settings, unknown: &mut Unknown) -> Result<Self, String> {
        let mut layer = Self::default();
        layer.describe(json, settings, unknown)?;
        layer.paint(read(json, "origin")?.unwrap_or_default(), json)?;
        layer.set_edges(json)?;
        Ok(layer)
    }

    fn describe(&mut self, json: &Value, settings: &Settings, unknown: &mut Unknown) -> Result<(), String> {
        self.name = read(json, "name")?.unwrap_or_else(|| "layer".into());
        self.height = read(json, "height")?.unwrap_or_default();
        self.tile_size = read(json, "tile")?.unwrap_or(settings.grid.tile);
        self.palette = read_known(json, "palette", unknown)?;
        self.visible = read(json, "visible")?.unwrap_or(true);
        self.revision += 1;
        Ok(())
    }

    fn paint(&mut self, first: [i32; 2], json: &Value) -> Result<(), String> {
        let mut grids = Vec::new();
        for (key, highest) in GRIDS {
            let grid: Vec<Vec<u32>> = read(json, key)?.unwrap_or_default();
            if let Some(number) = grid.iter().flatten().find(|&&number| number > highest) {
                return Err(format!("{key}: {number} is not within its range"));
            }
            grids.push(grid);
        }
        let width = grids.iter().flatten().map(Vec::len).max().unwrap_or(0);
        let depth = grids.iter().map(Vec::len).max().unwrap_or(0);
        if !first.iter().all(|index| (-FARTHEST_CELL..=FARTHEST_CELL).contains(index)) {
            return Err(format!("origin: {first:?} is not within its range"));
        }
        if width == 0 {
            return Ok(());
        }
        self.reach(first, [first[0] + width as i32, first[1] + depth as i32])?;
        for row in 0..depth {
            let start = self.index_of(first[0], first[1] + row as i32);
            for (column, cell) in self.cells[start..start + width].iter_mut().enumerate() {
                for (number, grid) in cell.iter_mut().zip(&grids) {
                    *number = grid.get(row).and_then(|row| row.get(column)).copied().unwrap_or(0);
                }
            }
        }
        self.revision += 1;
        Ok(())
    }

    fn set_edges(&mut self, json: &Value) -> Result<(), String> {
        let edges: Vec<(i32, i32, u8, u32, u32, u8)> = read(json, "edges")?.unwrap_or_default();
        for (i, j, axis, number, turns, variant) in edges {
            match number {
                0 => self.walls.remove(&(i, j, axis)),
                _ => self.walls.insert((i, j, axis), [number, turns % 4, STRAIGHT, variant.into()]),
            };
        }
        self.revision += 1;
        Ok(())
    }

    /// Grows to reach the cells from `first` up to `end`.
    fn reach(&mut self, mut first: [i32; 2], mut end: [i32; 2]) -> Result<(), String> {
        let (old_first, old_end) = (self.first, self.end);
        if !self.cells.is_empty() {
            first = [0, 1].map(|axis| first[axis].min(old_first[axis]));
            end = [0, 1].map(|axis| end[axis].max(old_end[axis]));
        }
        let area = i64::from(end[0] - first[0]) * i64::from(end[1] - first[1]);
        if area > MOST_CELLS {
            return Err("it has too many cells".into());
        }
        if (first, end) != (old_first, old_end) {
            let old = mem::replace(&mut self.cells, vec![[0; GRIDS.len()]; area as usize]);
            (self.first, self.end) = (first, end);
            for (j, row) in (old_first[1]..).zip(old.chunks((old_end[0] - old_first[0]).max(1) as usize)) {
                let start = self.index_of(old_first[0], j);
                self.cells[start..start + row.len()].copy_from_slice(row);
            }
        }
        Ok(())
    }
}

fn check_version(version: &Value) -> Result<(), String> {
    match version.as_f64() {
        Some(version) if version <= VERSION => Ok(()),
        Some(_) => Err("its version is newer than this loader reads. Generate the loader again".into()),
        None => Err("this is not a file of Levelsmith's".into()),
    }
}

fn read<T: DeserializeOwned>(map: &Value, key: &str) -> Result<Option<T>, String> {
    map.get(key).map(|value| T::deserialize(value).map_err(|cause| format!("{key}: {cause}"))).transpose()
}

fn require<T: DeserializeOwned>(map: &Value, key: &str) -> Result<T, String> {
    read(map, key)?.ok_or_else(|| format!("{key}: it is missing"))
}

/// The last name that was passed over, and where it stood.
type Unknown = Option<String>;

/// Reads a value whose parts all have defaults, as if the enum values that this loader lacks weren't there.
fn read_known<T: DeserializeOwned + Default>(map: &Value, key: &str, unknown: &mut Unknown) -> Result<T, String> {
    let mut pruned = None;
    while let Some(json) = pruned.as_ref().or(map.get(key)) {
        let cause = match T::deserialize(json) {
            Ok(value) => return Ok(value),
            Err(cause) => cause.to_string(),
        };
        let fails = |part: Value| T::deserialize(&part).map_or_else(|it| it.to_string() == cause, |_| false);
        let mut rest = json.clone();
        match take_fault(&mut rest, &fails) {
            Some((way, name @ Value::String(_))) if cause.starts_with("unknown variant") => {
                *unknown = Some(format!("{key}{way}: {name}"));
            }
            fault => return Err(format!("{key}{}: {cause}", fault.unwrap_or_default().0)),
        }
        pruned = Some(rest);
    }
    Ok(T::default())
}

/// Serde doesn't say which part is at fault, so each is tried alone. Removes that part, and returns the way to it too.
fn take_fault(json: &mut Value, fails: &dyn Fn(Value) -> bool) -> Option<(String, Value)> {
    let (step, (way, fault)) = match json {
        Value::Object(map) if !fails(json!({})) => {
            let key = map.iter().find(|&(key, part)| fails(json!({ key: part })))?.0.clone();
            let deeper = take_fault(&mut map[&key], &|part| fails(json!({ &key: part })));
            (key.clone(), deeper.or_else(|| Some((String::new(), map.remove(&key)?)))?)
        }
        Value::Array(items) if !fails(json!([])) => {
            let index = items.iter().position(|part| fails(json!([part])))?;
            let deeper = take_fault(&mut items[index], &|part| fails(json!([part])));
            (index.to_string(), deeper.unwrap_or_else(|| (String::new(), items.remove(index))))
        }
        _ => return None,
    };
    Some((format!(".{step}{way}"), fault))
}

fn items<'a>(map: &'a Value, key: &str) -> Result<&'a [Value], String> {
    match &map[key] {
        Value::Array(items) => Ok(items),
        Value::Null => Ok(&[]),
        _ => Err(format!("{key}: it is not a list")),
    }
}

/// One number stands for three.
fn scale<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[f32; 3], D::Error> {
    let value = Value::deserialize(deserializer)?;
    match value.as_f64() {
        Some(number) => Ok([number as f32; 3]),
        None => serde_json::from_value(value).map_err(serde::de::Error::custom),
    }
}

fn parse_json(text: &[u8]) -> Result<Value, String> {
    let mut json = serde_json::from_slice(text)
        .or_else(|_| serde_json::from_slice(&strict(text)))
        .map_err(|cause| format!("this is not JSON: {cause}"))?;
    tidy(&mut json);
    Ok(json)
}

/// A key that is null counts as absent, and `2.0` as a whole number.
fn tidy(json: &mut Value) {
    match json {
        Value::Object(map) => map.retain(|_, value| {
            tidy(value);
            !value.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < 9e18) {
                *number = (whole as i64).into();
            }
        }
        _ => {}
    }
}

/// Blanks the byte order mark, comments and trailing commas that a level may have once it is edited by hand.
fn strict(text: &[u8]) -> Vec<u8> {
    let mut text = text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text).to_vec();
    let (mut at, mut last, mut in_string) = (0, 0, false);
    while at < text.len() {
        let rest = &text[at..];
        let comment = match rest {
            _ if in_string => None,
            [b'/', b'/', ..] => Some(rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len())),
            [b'/', b'*', body @ ..] => body.windows(2).position(|pair| pair == b"*/").map(|end| end + 4),
            _ => None,
        };
        if let Some(length) = comment {
            text[at..at + length].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
        match text[at] {
            b'"' => in_string = !in_string,
            b'\\' if in_string => at += 1,
            b']' | b'}' if !in_string && text[last] == b',' => text[last] = b' ',
            _ => {}
        }
        if !in_string && !text[at].is_ascii_whitespace() {
            last = at;
        }
        at += 1;
    }
    text
}
