// Loaded with --import. Saves the agent's latest request as transcript.json, with each reply's usage.
import { writeFileSync } from "node:fs";

const send = globalThis.fetch;
const usages = [];
globalThis.fetch = async (url, request) => {
  const response = await send(url, request);
  const { role, content, usage } = await response.clone().json();
  usages.push(usage);
  const body = JSON.parse(request.body);
  body.messages.push({ role, content });
  body.messages
    .filter((message) => message.role === "assistant")
    .forEach((reply, position) => (reply.usage = usages[position]));
  writeFileSync("transcript.json", JSON.stringify(body));
  return response;
};
