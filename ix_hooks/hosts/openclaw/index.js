// Forwards OpenClaw's events to Python, and hands back its answers. It decides nothing: what to register
// and how long to wait is in bridge.json, which `ix-hooks setup openclaw` writes beside this file.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";

const bridge = JSON.parse(readFileSync(new URL("./bridge.json", import.meta.url), "utf8"));
const reported = new Set();
// Windows has no process groups, and gives a detached child a console window. There the `.exe` of an entry
// point holds Python in a job object, which ends with it.
const HAS_GROUPS = process.platform !== "win32";

// Resolves to Python's answer, or to undefined. It never rejects, since a handler that throws blocks a tool.
function ask(api, hook, event, ctx, seconds) {
  return new Promise((resolve) => {
    let timer;
    let isSettled = false;
    const settle = (answer, cause) => {
      if (isSettled) return;
      isSettled = true;
      clearTimeout(timer);
      resolve(answer ?? undefined);
      if (!cause || reported.has(cause)) return;
      reported.add(cause);
      api.logger?.warn?.(`ix-hooks: ${bridge.command} ${cause}. Carrying on without it; run \`ix-hooks doctor\``);
    };
    const fail = (cause) => settle(undefined, cause);
    try {
      // A context also holds the host's whole config, keys included, so only these few fields are passed on.
      const known = Object.fromEntries(bridge.context.map((key) => [key, ctx?.[key]]));
      const workspace =
        known.workspaceDir ?? api.runtime?.agent?.resolveAgentWorkspaceDir?.(api.config, known.agentId ?? "main");
      const payload = JSON.stringify({ hook, event, ctx: known, workspace, config: api.pluginConfig });
      const options = { stdio: ["pipe", "pipe", "ignore"], detached: HAS_GROUPS, windowsHide: true };
      const child = spawn(bridge.command, [], options);
      const chunks = [];
      timer = setTimeout(() => {
        try {
          process.kill(HAS_GROUPS ? -child.pid : child.pid, "SIGKILL");
        } catch {} // it has just ended
        child.stdout.destroy();
        fail("did not answer in time");
      }, seconds * 1000);
      child.on("error", (error) => fail(`does not start (${error.code})`));
      child.on("close", (status, signal) => {
        if (status !== 0) return fail(`ended with ${signal ?? `status ${status}`}`);
        try {
          settle(JSON.parse(Buffer.concat(chunks).toString() || "null"));
        } catch {
          fail("did not answer in JSON");
        }
      });
      child.stdout.on("data", (chunk) => chunks.push(chunk));
      child.stdin.on("error", () => {}); // it need not read all
      child.stdin.end(payload);
    } catch (error) {
      fail(`could not be asked (${error?.message})`);
    }
  });
}

const text = (words) => ({ type: "text", text: words });
const UNAVAILABLE = { text: "ix-hooks is unavailable. Run `ix-hooks doctor`.", isError: true };

export default {
  id: "ix-hooks",
  name: "ix-hooks",
  register(api) {
    for (const { name, seconds, omit, options } of bridge.hooks) {
      api.on(name, (event, ctx) => ask(api, name, { ...event, ...omit }, ctx, seconds), options);
    }
    api.registerAgentToolResultMiddleware(
      async (event, ctx) => {
        const answer = await ask(api, "tool_result_middleware", event, ctx, bridge.middlewareSeconds);
        if (!answer?.text || !Array.isArray(event.result?.content)) return undefined;
        return { result: { ...event.result, content: [...event.result.content, text(answer.text)] } };
      },
      { runtimes: ["openclaw"] },
    );
    for (const { seconds, ...tool } of bridge.tools) {
      const make = (ctx) => ({
        ...tool,
        async execute(id, params) {
          const answer = (await ask(api, "tool_execute", { name: tool.name, params }, ctx, seconds)) ?? UNAVAILABLE;
          return { content: [text(answer.text)], details: answer.isError ? { status: "error" } : {} };
        },
      });
      api.registerTool(make, { name: tool.name });
    }
    api.registerCommand({
      ...bridge.chatCommand,
      async handler(ctx) {
        const answer = await ask(api, "command", { args: ctx?.args }, ctx, bridge.commandSeconds);
        return { text: (answer ?? UNAVAILABLE).text };
      },
    });
    api.registerCli(
      ({ program }) => {
        const { name, description } = bridge.cliCommand;
        const command = program.command(name).description(description).argument("[words...]").allowUnknownOption();
        command.action(async (words) => {
          const answer = (await ask(api, "cli", { words, cwd: process.cwd() }, {}, bridge.commandSeconds)) ?? UNAVAILABLE;
          (answer.isError ? process.stderr : process.stdout).write(`${answer.text}\n`);
          process.exitCode = answer.isError ? 1 : 0;
        });
      },
      { descriptors: [bridge.cliCommand] },
    );
  },
};
