import re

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

QUICKTYPE = """
const { quicktype, InputData, JSONSchemaInput, FetchingJSONSchemaStore } = require("quicktype-core");
const schema = new JSONSchemaInput(new FetchingJSONSchemaStore()), inputData = new InputData();
for (const part of ["", "#/$defs/"]) schema.addSourceSync({ name: "Level", uris: [process.argv[1] + part] });
inputData.addInput(schema);
quicktype({ inputData, lang: "go" }).then(({ lines }) => console.log(lines.join("\\n")));
"""


def test_quicktype_gives_a_type_for_each_kind(tmp_path, capsys):
    npm_program("tsc")  # They are installed together.
    assert main(["schema", str(HERE)]) == 0
    (tmp_path / "level.json").write_text(capsys.readouterr().out)
    code = output_of("node", "-e", QUICKTYPE, tmp_path / "level.json")
    structs = dict(re.findall(r"^type (\w+) struct {(.*?)^}", code, re.DOTALL | re.MULTILINE))
    assert re.search(r"Entities +\[\]Entity ", structs["Level"])
    assert re.search(r"Gold +\*int64 ", structs["KindChest"])
    assert re.search(r"Max +\*int64 ", structs["ComponentHealth"])


def test_the_schema_gives_typed_kinds(tmp_path, capsys):
    assert main(["schema", str(HERE)]) == 0
    (tmp_path / "level.json").write_text(capsys.readouterr().out)
    output_of(npm_program("json2ts"), tmp_path / "level.json", tmp_path / "level.d.ts")
    (tmp_path / "game.ts").write_text(GAME)
    assert output_of(npm_program("tsc"), "--strict", "--noEmit", tmp_path / "game.ts") == ""
