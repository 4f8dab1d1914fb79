// Prints the errors that Khronos's validator finds in the given models.
const { readFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { validateBytes } = require("gltf-validator");

async function errorsIn(path) {
  const externalResourceFunction = async (uri) => new Uint8Array(readFileSync(join(dirname(path), uri)));
  const report = await validateBytes(new Uint8Array(readFileSync(path)), { externalResourceFunction });
  return report.issues.messages.filter((issue) => issue.severity === 0).map((issue) => ({ path, ...issue }));
}

Promise.all(process.argv.slice(2).map(errorsIn)).then((errors) => console.log(JSON.stringify(errors.flat())));
