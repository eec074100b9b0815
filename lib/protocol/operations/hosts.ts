import { z } from "zod";
import { listOf, name, waitSeconds } from "../fields";
import { host, hostChange, namedHostChange, ownHostChange, standing } from "../hosts";
import { operations } from "./operation";

const standingQuery = z.object({ name, run: name.optional(), wait: waitSeconds });
export type StandingQuery = z.infer<typeof standingQuery>;

export const hostOperations = operations({
  listHosts: {
    method: "GET",
    path: "/api/v1/hosts",
    summary: "List the machines that have a connected harness",
    access: ["viewer"],
    replies: { 200: listOf(host) },
  },
  changeHosts: {
    method: "PATCH",
    path: "/api/v1/hosts",
    summary: "Switch Away on or off for your own hosts, and those that are nobody's",
    access: ["reviewer"],
    body: hostChange,
    replies: { 200: listOf(host) },
  },
  changeHost: {
    method: "PATCH",
    path: "/api/v1/hosts/{id}",
    summary: "Switch Away on or off for one host, or give it to a person. Another's host takes an owner",
    access: ["reviewer"],
    body: namedHostChange,
    replies: { 200: host },
  },
  removeHost: {
    method: "DELETE",
    path: "/api/v1/hosts/{id}",
    summary: "Forget a host and its Away settings. It comes back when it next reports",
    access: ["owner"],
    replies: { 200: host },
  },
  getStanding: {
    method: "GET",
    path: "/api/v1/host",
    summary: "Get whether a host is away and how a run stands, waiting up to `wait` seconds for someone at the desk",
    access: ["agent"],
    query: standingQuery,
    replies: { 200: standing },
  },
  changeOwnHost: {
    method: "POST",
    path: "/api/v1/host",
    summary: "Register the caller's host, switch its Away, or say that a prompt was typed there",
    access: ["agent"],
    body: ownHostChange,
    replies: { 200: host },
  },
});
