import { asObject, objectsIn } from "@/lib/values/json";
import type { Rule } from "./will-ask";

type Call = (options: { url: string; body?: object }) => Promise<{ data?: unknown }>;

/** The client that OpenCode gives a plugin has no methods for its newer routes, so its transport is used directly. */
export type Client = { _client: { get: Call; post: Call } };

export function apiOf({ _client }: Client) {
  const post = (url: string, body: object = {}) => _client.post({ url, body });
  return {
    replyToPermission: (id: string, reply: "once" | "reject", message?: string) =>
      post(`/permission/${id}/reply`, { reply, message }),
    answerQuestion: (id: string, answers: unknown) => post(`/question/${id}/reply`, { answers }),
    dismissQuestion: (id: string) => post(`/question/${id}/reject`),
    abort: (session: string) => post(`/session/${session}/abort`),
    /** Resolves when the turn that it begins has ended. `as` keeps the conversation's agent and model. */
    prompt: (session: string, text: string, as: object) =>
      post(`/session/${session}/message`, { ...as, parts: [{ type: "text", text }] }),
    async rulesOf(agent: unknown): Promise<Rule[]> {
      const { data } = await _client.get({ url: "/agent" });
      return objectsIn(asObject(objectsIn(data).find(({ name }) => name === agent)).permission) as Rule[];
    },
  };
}

export type Api = ReturnType<typeof apiOf>;
