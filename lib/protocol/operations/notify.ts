import { z } from "zod";
import { listOf, pageQuery } from "../fields";
import {
  delivery,
  destination,
  destinationChange,
  destinationInput,
  muting,
  pushChange,
  pushStanding,
  slackMember,
  subscriptionInput,
} from "../notify";
import { operations } from "./operation";

const deliveriesQuery = pageQuery.extend({ destination: z.guid().optional() });
export type DeliveriesQuery = z.infer<typeof deliveriesQuery>;

export const notifyOperations = operations({
  listDestinations: {
    method: "GET",
    path: "/api/v1/destinations",
    summary: "List where notifications go, subscribed devices included",
    access: ["owner"],
    query: pageQuery,
    replies: { 200: listOf(destination) },
  },
  createDestination: {
    method: "POST",
    path: "/api/v1/destinations",
    summary: "Add an ntfy topic, a Slack channel or a webhook",
    access: ["owner"],
    body: destinationInput,
    replies: { 201: destination },
  },
  changeDestination: {
    method: "PATCH",
    path: "/api/v1/destinations/{id}",
    summary: "Change a destination's name, preferences, address, token or secret",
    access: ["owner"],
    body: destinationChange,
    replies: { 200: destination },
  },
  removeDestination: {
    method: "DELETE",
    path: "/api/v1/destinations/{id}",
    summary: "Remove a destination and its deliveries",
    access: ["owner"],
    replies: { 200: destination },
  },
  testDestination: {
    method: "POST",
    path: "/api/v1/destinations/{id}/test",
    summary: "Send a test at once, and say how it went",
    access: ["owner"],
    replies: { 200: delivery },
  },
  listDeliveries: {
    method: "GET",
    path: "/api/v1/deliveries",
    summary: "The delivery log, newest first: all of it for an owner, else that of one's own devices",
    access: ["viewer"],
    query: deliveriesQuery,
    replies: { 200: listOf(delivery) },
  },
  getPush: {
    method: "GET",
    path: "/api/v1/me/push",
    summary: "The key to subscribe with, and this browser's subscription",
    access: ["viewer"],
    replies: { 200: pushStanding },
  },
  subscribePush: {
    method: "PUT",
    path: "/api/v1/me/push",
    summary: "Store or renew this browser's push subscription",
    access: ["viewer"],
    body: subscriptionInput,
    replies: { 200: destination },
  },
  changePush: {
    method: "PATCH",
    path: "/api/v1/me/push",
    summary: "Change what this browser is notified of",
    access: ["viewer"],
    body: pushChange,
    replies: { 200: destination },
  },
  unsubscribePush: {
    method: "DELETE",
    path: "/api/v1/me/push",
    summary: "End this browser's push subscription",
    access: ["viewer"],
    replies: { 200: destination },
  },
  testPush: {
    method: "POST",
    path: "/api/v1/me/push/test",
    summary: "Send this browser a test at once, and say how it went",
    access: ["viewer"],
    replies: { 200: delivery },
  },
  getSlackMember: {
    method: "GET",
    path: "/api/v1/me/slack",
    summary: "The Slack member ID by which you are mentioned",
    access: ["viewer"],
    replies: { 200: slackMember },
  },
  setSlackMember: {
    method: "PUT",
    path: "/api/v1/me/slack",
    summary: "Give your Slack member ID, or remove it with null",
    access: ["viewer"],
    body: slackMember,
    replies: { 200: slackMember },
  },
  getMuting: {
    method: "GET",
    path: "/api/v1/runs/{id}/mute",
    summary: "Whether a run is muted",
    access: ["viewer"],
    replies: { 200: muting },
  },
  muteRun: {
    method: "PUT",
    path: "/api/v1/runs/{id}/mute",
    summary: "Stop notifications about a run and its descendants, for everyone",
    access: ["reviewer"],
    replies: { 200: muting },
  },
  unmuteRun: {
    method: "DELETE",
    path: "/api/v1/runs/{id}/mute",
    summary: "Let a muted run notify again",
    access: ["reviewer"],
    replies: { 200: muting },
  },
});
