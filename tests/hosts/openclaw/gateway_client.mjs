// Sends chat messages to the test's own gateway, denies each approval, and prints what came back.
const [port, token, ...messages] = process.argv.slice(2);
const pause = () => new Promise((resolve) => setTimeout(resolve, 1000));
const approvals = [];
const waiting = new Map();
let socket, onFinal, next = 0;

const request = (method, params) =>
  new Promise((resolve) => {
    waiting.set(String(++next), resolve);
    socket.send(JSON.stringify({ type: "req", id: String(next), method, params }));
  });

const connect = () =>
  new Promise((resolve) => {
    socket = new WebSocket(`ws://127.0.0.1:${port}`);
    socket.onerror = socket.onclose = () => resolve(false);
    socket.onmessage = async ({ data }) => {
      const frame = JSON.parse(data);
      if (frame.type === "res") waiting.get(frame.id)?.(frame);
      if (frame.event === "chat" && ["final", "error"].includes(frame.payload.state)) onFinal?.(frame.payload);
      if (frame.event === "plugin.approval.requested") {
        approvals.push(frame.payload.request);
        request("plugin.approval.resolve", { id: frame.payload.id, decision: "deny" });
      }
      if (frame.event !== "connect.challenge") return;
      const reply = await request("connect", {
        minProtocol: 4,
        maxProtocol: 4,
        client: { id: "cli", mode: "cli", version: "1", platform: "linux" },
        role: "operator",
        scopes: ["operator.admin", "operator.read", "operator.write", "operator.approvals"],
        caps: ["approvals", "plugin-approvals"],
        auth: { token },
      });
      if (!reply.ok && reply.error?.code !== "UNAVAILABLE") throw new Error(JSON.stringify(reply));
      resolve(reply.ok);
    };
  });

while (!(await connect())) await pause();
const replies = [];
for (const [sessionKey, message] of messages.map((text) => JSON.parse(text))) {
  const final = new Promise((resolve) => (onFinal = resolve));
  const send = () => request("chat.send", { sessionKey, message, idempotencyKey: `m${replies.length}` });
  for (let reply = await send(); !reply.ok; reply = await send()) {
    if (reply.error?.code !== "UNAVAILABLE") throw new Error(JSON.stringify(reply));
    await pause();
  }
  replies.push(await final);
}
console.log(JSON.stringify({ replies, approvals }));
process.exit(0);
