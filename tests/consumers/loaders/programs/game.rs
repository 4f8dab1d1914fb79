//! Answers the tests' commands.
#![deny(warnings)]
// Debian's serde_derive is older than these lints.
#![allow(unknown_lints, non_local_definitions, unexpected_cfgs)]

mod levelsmith;
use levelsmith::{Chest, ChestMetal, Class, Entity, Kind, Layer, Level};
use serde::Serialize;

fn say(answer: impl Serialize) {
    println!("{}", serde_json::to_string(&answer).unwrap());
}

fn show_entity(it: &Entity) -> impl Serialize + '_ {
    let common = (&it.id, &it.name, &it.parent, it.position, it.rotation, it.scale, &it.tags, &it.components, &it.prefab, &it.local);
    (common, it.kind.name(), &it.kind, it.matrix().concat(), it.to_world([1.0, 2.0, 3.0]))
}

fn show_layer(layer: &Layer) -> impl Serialize + '_ {
    let cells = layer.tiles().map(|((i, j), tile)| (i, j, -1, tile));
    let edges = layer.edges().map(|((i, j, axis), _)| (i, j, axis as i32, layer.edge(i, j, axis).unwrap()));
    let mut tiles: Vec<_> =
        cells.chain(edges).map(|(i, j, axis, it)| (i, j, axis, &it.tile_type.name, it.turns, it.piece, it.variant)).collect();
    tiles.sort();
    ((&layer.name, layer.height, layer.tile_size, &layer.palette, layer.visible), tiles)
}

fn use_level(level: &Level) {
    let (full, (_, odd)) = (&level.entities["full"], level.of_kind::<Class>().next().unwrap());
    if let Kind::Chest(chest) = &full.kind {
        say((
            level.of_kind::<Chest>().count(), &level.resolve(&chest.guard).unwrap().name, level.resolve(&chest.guards[1]).is_some(),
            chest.metal == ChestMetal::Iron, chest.bag.drops[0].weight, full.components.health.as_ref().unwrap().max,
            odd.hit_points, odd._2nd, level.tile_at(&level.layers[0], [-0.5, 9.0, 2.5]).unwrap().tile_type.fields.damage,
        ));
    }
}

fn main() {
    let mut level = Level::default();
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let path = &line[5..];
        match &line[..4] {
            "load" => say(Level::load(path).map(|loaded| level = loaded).err().map(|error| error.to_string())),
            "live" => {
                let changes = level.apply_live(path);
                say((changes.entities, changes.settings, changes.layers, changes.error.map(|error| error.to_string())));
            }
            "tell" => say(level.report_player(path, [1.5, 2.0, -3.0], [0.0, 1.0, 0.0, 0.0])),
            "warn" => say(&level.warning),
            "show" => {
                let entities: Vec<_> = level.entities.values().map(show_entity).collect();
                let layers: Vec<_> = level.layers.iter().map(show_layer).collect();
                say(((&level.id, &level.name, &level.space), &level.settings, entities, layers));
            }
            _ => use_level(&level),
        }
    }
}
