export interface FunctionCall {
  id?: string;
  name?: string;
  args?: Record<string, unknown>;
}

export interface Part {
  text?: string;
  thought?: boolean;
  functionCall?: FunctionCall;
  functionResponse?: { id?: string; name?: string; response?: Record<string, unknown> };
}

export type Content = { role?: string; parts?: Part[] };

/** The fields of an ADK event that the adapter reads. */
export interface AdkEvent {
  id: string;
  author?: string;
  content?: Content;
  partial?: boolean;
  errorCode?: string;
  errorMessage?: string;
  modelVersion?: string;
  longRunningToolIds?: string[];
  nodeInfo?: unknown;
  actions?: { transferToAgent?: string };
  usageMetadata?: {
    promptTokenCount?: number;
    candidatesTokenCount?: number;
    thoughtsTokenCount?: number;
    cachedContentTokenCount?: number;
  };
}

/** ADK pauses by calling these functions of its own. */
export const CONFIRMATION = "adk_request_confirmation";
export const INPUT = "adk_request_input";
export const CREDENTIAL = "adk_request_credential";

export const callsIn = (event: AdkEvent) => (event.content?.parts ?? []).flatMap((part) => part.functionCall ?? []);
export const responsesIn = (event: AdkEvent) =>
  (event.content?.parts ?? []).flatMap((part) => part.functionResponse ?? []);
