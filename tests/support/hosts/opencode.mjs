// Loads the plugin as OpenCode does, and makes one call for each line on stdin. It prints the call's `output`
// afterwards, with what was thrown and the toasts that were shown.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [file, directory] = process.argv.slice(2);
let call;
let toasts = [];
const client = {
  session: {
    get: async ({ path }) => ({ data: { id: path.id, parentID: call.parents[path.id] } }),
    messages: async () => ({ data: call.messages }),
  },
  tui: { showToast: async ({ body }) => toasts.push(body.message) },
};
// Node would take a `.js` file for CommonJS. OpenCode calls every export.
const [plugin, ...others] = Object.values(await import(`data:text/javascript;base64,${readFileSync(file, "base64")}`));
if (others.length) throw new Error("more than one export");
const hooks = await plugin({ client, directory });
for await (const line of createInterface({ input: process.stdin })) {
  call = JSON.parse(line);
  process.env = call.env;
  let thrown = "";
  try {
    await hooks[call.name](call.input, call.output);
  } catch (error) {
    thrown = error.message;
  }
  console.log(JSON.stringify({ output: call.output, thrown, toasts }));
  toasts = [];
}
