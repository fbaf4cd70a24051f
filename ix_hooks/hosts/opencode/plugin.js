// Written by `ix-hooks setup opencode`. It passes OpenCode's callbacks to `ix-event`, and applies the answers.
// It decides nothing, and does nothing if ix-hooks has been uninstalled. Deleting it switches the hooks off.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const SETUP = {};
// On Windows a detached process would open a console window.
const CAN_DETACH = process.platform !== "win32";
// Large, and of no use to a hook.
const OMITTED = new Set(["attachments", "diagnostics", "display", "filediff", "preview", "url"]);

// Resolves to the answer, or to an empty one: OpenCode has no timeout, and takes a throw for the tool's failure.
// `onSent` is called once the process has all of the payload, and so can outlive OpenCode.
function ask(payload, onSent = () => {}) {
  return new Promise((resolve) => {
    // These two are meant for the user's project, whose own modules would take the place of Python's.
    const { PYTHONPATH, PYTHONHOME, ...env } = process.env;
    const options = { env, stdio: ["pipe", "pipe", "ignore"], detached: CAN_DETACH, windowsHide: true };
    const input = JSON.stringify(payload, (key, value) => (OMITTED.has(key) ? undefined : value));
    const child = spawn(SETUP.program, ["--host", "opencode"], options);
    const chunks = [];
    const settle = (text) => {
      clearTimeout(timer);
      resolve(text);
    };
    const timer = setTimeout(() => {
      settle("");
      child.kill("SIGKILL");
    }, SETUP.seconds * 1000);
    child.on("error", () => settle(""));
    child.on("close", () => settle(Buffer.concat(chunks).toString()));
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.stdin.on("error", () => {}); // it need not read all
    child.stdin.on("close", () => CAN_DETACH && onSent());
    child.stdin.end(input);
  })
    .then((text) => ({ ...JSON.parse(text) }))
    .catch(() => ({}));
}

const quietly =
  (work) =>
  async (...given) => {
    try {
      return await work(...given);
    } catch {}
  };

const isAnswer = (message) => message?.info.finish === "stop" && message.info.agent !== "compaction";

// Keeps the last few turns, and of the earlier ones what is marked private, since that must be masked later too.
function recent(messages) {
  const slim = messages.map(({ info: { summary, system, ...info }, parts }) => ({
    info,
    parts: parts
      .filter((part) => SETUP.parts.includes(part.type))
      .map((part) => (part.state ? { ...part, state: { ...part.state, output: undefined } } : part)),
  }));
  const starts = [...slim.keys()].filter((at) => slim[at].info.role === "user" && isAnswer(slim[at - 1]));
  const start = starts.at(-SETUP.turns) ?? 0;
  const earlier = slim.slice(0, start).filter((message) => /<private/i.test(JSON.stringify(message.parts)));
  return [...earlier.map((message) => ({ ...message, isEarlier: true })), ...slim.slice(start)];
}

export const IxHooks = async ({ client, directory }) => {
  const roots = new Map(); // for each session, the user's own: a subagent works in a child of that
  const unanswered = new Set(); // the sessions whose last turn has no answer
  const compactions = new Map();
  const sending = new Set();
  const starts = new Map(); // when each command began

  async function rootOf(id) {
    if (!roots.has(id)) {
      const { parentID, permission } = (await client.session.get({ path: { id } })).data;
      roots.set(id, parentID ? await rootOf(parentID) : { id, permission });
    }
    return roots.get(id);
  }

  async function send(id, payload, onSent) {
    const answer = await ask({ ...payload, directory, session: await rootOf(id) }, onSent);
    if (answer.message) toast(answer.message);
    return answer;
  }

  const toast = quietly((message) => client.tui.showToast({ body: { message, variant: "info", duration: 10000 } }));

  async function sendCallback(input, output, further) {
    await compactions.get(input.sessionID); // what is told after one is delivered with this answer
    return send(input.sessionID, { input, output, ...further });
  }

  const sendWithMessages = quietly(async (event, onSent) => {
    const id = event.properties.sessionID;
    if ((await rootOf(id)).id !== id) return;
    const messages = recent((await client.session.messages({ path: { id } })).data);
    if (isAnswer(messages.at(-1))) unanswered.delete(id);
    await send(id, { ...event, messages }, onSent);
  });

  // OpenCode does not wait for an event, so `dispose` does, until the process has its payload.
  function sendEvent(event) {
    let onSent;
    const sent = new Promise((resolve) => (onSent = resolve)).then(() => sending.delete(sent));
    sending.add(sent);
    return sendWithMessages(event, onSent).then(onSent);
  }

  const beforeEdit = quietly((input, output) => sendCallback(input, output));

  return {
    // The message that follows has only the command's template, which would pass for the user's words.
    "command.execute.before": quietly((input, output) => {
      for (const part of output.parts.filter(({ type }) => type === "text")) {
        part.metadata = { ...part.metadata, [SETUP.commandKey]: `/${input.command} ${input.arguments}`.trim() };
      }
    }),

    "chat.message": quietly(async (input, output) => {
      unanswered.add(input.sessionID);
      const { context } = await sendCallback(input, output);
      if (!context) return;
      const last = output.parts.map(({ id }) => id).sort().at(-1); // parts are read back in the order of their ids
      const place = { id: `${last}ix`, sessionID: input.sessionID, messageID: output.message.id };
      output.parts.push({ ...place, type: "text", text: context, synthetic: true });
    }),

    async "tool.execute.before"(input, output) {
      if (!SETUP.before.includes(input?.tool)) return;
      const answer = await beforeEdit(input, output);
      if (answer?.deny) throw new Error(answer.deny);
    },

    "tool.execute.after": quietly(async (input, output) => {
      const started = starts.get(input.callID);
      starts.delete(input.callID);
      const isMcp = Array.isArray(output.content);
      if (!isMcp && !SETUP.after.includes(input.tool)) return;
      const seconds = started && (Date.now() - started) / 1000;
      const { context } = await sendCallback(input, isMcp ? {} : output, { seconds, isMcp });
      if (context && isMcp) output.content.push({ type: "text", text: context });
      else if (context) output.output += `\n\n${context}`;
    }),

    "shell.env": quietly(async ({ sessionID, callID }, { env }) => {
      // The folder holds one link, and comes last, so none of the user's programs is hidden.
      if (existsSync(join(SETUP.bin, "ix-hooks"))) env.PATH = (env.PATH ?? process.env.PATH) + delimiter + SETUP.bin;
      if (!sessionID) return;
      starts.set(callID, Date.now());
      env[SETUP.sessionVariable] = (await rootOf(sessionID)).id;
    }),

    event: quietly(({ event }) => {
      if (event.type === "session.idle") return sendEvent(event);
      if (event.type === "session.compacted") compactions.set(event.properties.sessionID, sendEvent(event));
    }),

    dispose: quietly(async () => {
      let timer;
      const timeout = new Promise((resolve) => (timer = setTimeout(resolve, SETUP.seconds * 1000)));
      const finish = async () => {
        await Promise.all(sending);
        for (const sessionID of unanswered) sendEvent({ type: "dispose", properties: { sessionID } });
        await Promise.all(sending);
      };
      await Promise.race([finish(), timeout]);
      clearTimeout(timer);
    }),
  };
};
