import { BaseLlm } from "@google/adk";

/** A model that gives these turns in order, each a list of parts or a whole response, and keeps what it was sent. */
export class ScriptedLlm extends BaseLlm {
  heard = [];

  constructor(...turns) {
    super({ model: "scripted" });
    this.turns = turns;
  }

  async *generateContentAsync(request) {
    const turn = this.turns[this.heard.push(JSON.stringify(request.contents)) - 1];
    const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 10 };
    yield Array.isArray(turn) ? { content: { role: "model", parts: turn }, usageMetadata } : turn;
  }
}
