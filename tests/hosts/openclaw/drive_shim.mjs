// Loads the shim with a host that has only what OpenClaw was seen to offer, makes the calls given on
// stdin, and prints their results.
import { readFileSync } from "node:fs";

const { plugin, workspace, calls } = JSON.parse(readFileSync(0, "utf8"));
const handlers = {};
const warnings = [];
const manifest = JSON.parse(readFileSync(`${plugin}/openclaw.plugin.json`, "utf8"));
const api = {
  config: {},
  pluginConfig: {},
  logger: { warn: (line) => warnings.push(line) },
  runtime: { agent: { resolveAgentWorkspaceDir: () => workspace } },
  on: (name, handler) => (handlers[name] = handler),
  registerAgentToolResultMiddleware: (handler) => (handlers.tool_result_middleware = handler),
  registerTool(make, { name }) {
    if (manifest.contracts.tools.includes(name)) handlers[name] = (params, ctx) => make(ctx).execute("id", params);
  },
  registerCommand: ({ name, handler }) => (handlers[`/${name}`] = handler),
  registerCli() {},
};
if ((await import(`${plugin}/index.js`)).default.register(api) !== undefined) throw new Error("not synchronous");
const results = [];
for (const { hook, event, ctx } of calls) {
  if (event.circular) event.circular = event;
  results.push((await handlers[hook](event, ctx)) ?? null);
}
console.log(JSON.stringify({ results, warnings }));
