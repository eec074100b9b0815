import { expect, test } from "vitest";
import { signIn } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { addPerson } from "../support/people";
import { OWNER } from "../support/server";

const { url } = await serverForFile();

const from = (address: string) => ({ "x-forwarded-for": address });

test("a wrong password and an unknown address get the same answer", async () => {
  for (const email of [OWNER.email, "nobody@example.com"]) {
    expect(await signIn(url, { email, password: "wrong" })).toMatchObject({ cookie: "", error: "CredentialsSignin" });
  }
});

test("guesses are throttled, parallel ones too, without locking the person out elsewhere", async () => {
  const person = await addPerson(url, "viewer");
  const guesses = Array.from({ length: 11 }, () => signIn(url, { ...person, password: "wrong" }, from("192.0.2.1")));
  expect((await Promise.all(guesses)).filter(({ error }) => error === "throttled")).toHaveLength(3);
  expect(await signIn(url, person, from("192.0.2.1"))).toMatchObject({ cookie: "", error: "throttled" });
  expect((await signIn(url, person, from("192.0.2.2"))).cookie).not.toBe("");

  const changes = Array.from({ length: 9 }, () =>
    person.caller.post("me/password", { current: "wrong", password: "long enough" }),
  );
  expect((await Promise.all(changes)).filter(({ status }) => status === 429)).toHaveLength(1);
});
