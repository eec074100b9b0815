import { z } from "zod";
import { device, pairing } from "../devices";
import { listOf, pageQuery } from "../fields";
import { operations } from "./operation";

export const deviceOperations = operations({
  listDevices: {
    method: "GET",
    path: "/api/v1/devices",
    summary: "Your signed-in browsers; for an owner, everyone's",
    access: ["viewer"],
    query: pageQuery,
    replies: { 200: listOf(device) },
  },
  signOutDevice: {
    method: "DELETE",
    path: "/api/v1/devices/{id}",
    summary: "Sign out a browser of yours; for an owner, anyone's",
    access: ["viewer"],
    replies: { 200: device },
  },
  hideChecklist: {
    method: "DELETE",
    path: "/api/v1/me/checklist",
    summary: "Hide the set-up checklist on your Now screen",
    access: ["viewer"],
    replies: { 200: z.object({ hidden: z.literal(true) }) },
  },
  createPairing: {
    method: "POST",
    path: "/api/v1/devices/pairings",
    summary: "From a signed-in browser, make a link and a code that each sign in one more",
    access: ["viewer"],
    replies: { 201: pairing },
  },
});
