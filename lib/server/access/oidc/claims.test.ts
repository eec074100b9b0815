import { expect, test } from "vitest";
import { verifiedProfile } from "./claims";

test.each([
  [{ email: "Kim@Example.com", email_verified: true }, "kim@example.com"],
  [{ email: "kim@example.com", xms_edov: true }, "kim@example.com"],
  [{ email: "\u212aim@example.com", email_verified: true }, "\u212aim@example.com"],
  [{ email: "kim@example.com", email_verified: false, xms_edov: true }, undefined],
  [{ email: ["kim@example.com"], email_verified: true }, undefined],
  [{ preferred_username: "kim@example.com", email_verified: true }, undefined],
])("%j proves the address %s", (claims, email) => {
  expect(verifiedProfile(claims)?.email).toBe(email);
});
