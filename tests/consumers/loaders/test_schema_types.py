from levelsmith.cli import main

from ..conftest import output_of
from .conftest import HERE, npm_program

GAME = """
import type { Level } from "./level";

export function worth(level: Level): number {
  let sum = 0;
  for (const entity of level.entities ?? []) {
    sum += entity.components?.Health?.max ?? 0;
    if (entity.kind === "class") sum += entity.fields?.["hit points"] ?? 0;
    if (entity.kind !== "chest") continue;
    sum += (entity.fields?.gold ?? 0) + (entity.fields?.loot?.[0].weight ?? 0);
    // @ts-expect-error: a chest has no such metal.
    entity.fields?.metal === "tin";
  }
  return sum;
}
"""


def test_the_schema_gives_typed_kinds(tmp_path, capsys):
    assert main(["schema", str(HERE)]) == 0
    (tmp_path / "level.json").write_text(capsys.readouterr().out)
    output_of(npm_program("json2ts"), tmp_path / "level.json", tmp_path / "level.d.ts")
    (tmp_path / "game.ts").write_text(GAME)
    assert output_of(npm_program("tsc"), "--strict", "--noEmit", tmp_path / "game.ts") == ""
