import { z } from "zod";
import { modelName, modelPrice, priceInput } from "../prices";
import { operations } from "./operation";

export const priceOperations = operations({
  listPrices: {
    method: "GET",
    path: "/api/v1/prices",
    summary: "List the models that runs have used or an owner has priced, those with no price first",
    access: ["viewer"],
    replies: { 200: z.object({ items: z.array(modelPrice) }) },
  },
  setPrice: {
    method: "PUT",
    path: "/api/v1/prices",
    summary: "Add or correct a model's price, in US dollars for a million tokens. Stored runs are estimated again",
    access: ["owner"],
    body: priceInput,
    replies: { 200: priceInput },
  },
  removePrice: {
    method: "DELETE",
    path: "/api/v1/prices",
    summary: "Remove the price that an owner gave a model",
    access: ["owner"],
    query: z.object({ model: modelName }),
    replies: { 204: null },
  },
});
