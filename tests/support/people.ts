import { apiOf, callerFor, callerWith, signIn, uniqueKey } from "./api";

export const linkOf = (url: string) => url.split("/").at(-1);

/** Calls the API as a signed-in browser does, from one of the server's own pages. */
export const browserFor = (url: string, cookie: string) => callerWith(url, { cookie, origin: url });

/** Invites someone, who accepts, signs in and makes a personal token. */
export async function addPerson(url: string, role: string) {
  const account = { email: `${uniqueKey(role)}@example.com`, password: "a long enough password" };
  const invitation = await apiOf(url).owner.post("invitations", { email: account.email, role });
  const acceptance = { link: linkOf(invitation.body.url), name: `The ${role}`, password: account.password };
  const { id } = (await callerWith(url, {}).post("invitations/accept", acceptance)).body;
  const { cookie } = await signIn(url, account);
  const browser = browserFor(url, cookie);
  const made = (await browser.post("tokens", { name: "laptop" })).body;
  return { ...account, id, cookie, browser, token: made.token, tokenId: made.id, caller: callerFor(url, made.token) };
}

/** A new project, and the API as its agent. */
export async function addProject(url: string) {
  const project = uniqueKey("project");
  const { owner } = apiOf(url);
  await owner.post("projects", { name: project });
  const made = (await owner.post(`projects/${project}/tokens`, { name: "agent" })).body;
  return { ...apiOf(url, made.token), project, token: made.token, tokenId: made.id };
}

/** Opens the stream of changes. `ended` settles when the server closes it. */
export async function openStream(url: string, headers: Record<string, string>) {
  const reply = await fetch(`${url}/api/v1/stream`, { headers });
  if (!reply.ok) throw new Error(`The stream was refused with ${reply.status}.`);
  return { ended: reply.text() };
}
