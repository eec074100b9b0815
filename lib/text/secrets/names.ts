/**
 * How much a name says about its value. A `password` may be short or a word, and a `secret` a phrase. A `token` is
 * also a thing in a parser, and a `key` is mostly something else, so their values must look the part. So must that of
 * a `related` name, such as `tokenForBilling`.
 */
export type NameKind = "password" | "secret" | "token" | "key" | "related" | "authorization" | "cookie" | "webhook";

/** Every name that has a kind holds one of these. */
export const NAME_HINT = "pass|pw|secret|token|key|auth|cred|cookie|salt|sig|sess|webhook|mnemonic|_pat\\b";

const setOf = (words: string) => new Set(words.split(/\s+/));

/** After the secret's word, these make it a name for something about the secret: `TOKEN_URL`, `passwordLength`. */
const ABOUT =
  setOf(`file files path dir url uri endpoint host name names id ids ref arn type kind mode method format length
  len size count limit budget usage used min max ttl timeout expiry expires expiration age lifetime at time date header
  field param label text title hint prompt placeholder message msg error err pattern regex re policy prefix suffix env var
  source provider store manager service helper input version index rate ratio required enabled hash digest algorithm alg
  stdin command cmd scope scopes status state reset changed strength rounds cost estimate fingerprint description`);
/** Before `key`, `token` or `pass`, these make it no secret. */
const NOT_SECRET =
  setOf(`public pub publishable cache idempotency primary foreign partition sort storage object row dedupe
  page next continuation sync cancellation design first second last single all tests test must should render by`);
const VARIANTS = setOf("prod production dev staging live local base value old new plain raw confirm confirmation");
const SECRET_KEYS =
  setOf(`api access private priv secret encryption encrypt crypto signing master license licence account auth
  app application client consumer service subscription admin shared preshared hmac jwt aes deploy write role webhook`);

function kindOfWord(word: string, previous: string, isLast: boolean): NameKind | undefined {
  if (/pass(?:word|wd|phrase|code)\d?$|^(?:require|store|key|ssh|db)pass$|^(?:mnemonic|masterauth)$/.test(word))
    return "password";
  if (word.endsWith("secret")) return "secret";
  if (NOT_SECRET.has(previous)) return undefined;
  if (word === "pwd") return "password";
  if (word === "pass" || word === "pw") return previous ? "password" : "token";
  if (word.endsWith("token") || /^(?:api|access|secret|private|auth|master|app)key$/.test(word)) return "token";
  if (word === "key" || word === "keys") return SECRET_KEYS.has(previous) ? "token" : "key";
  if (!isLast) return undefined;
  if (word === "authorization") return "authorization";
  if (word === "cookie" || word === "cookies") return "cookie";
  if (/^(?:auth|credentials?|creds|salt|pat)$/.test(word)) return "token";
  return /^(?:sig|signature|secrets|tokens|phpsessid|jsessionid)$/.test(word) ? "key" : undefined;
}

const STRONGEST_FIRST: NameKind[] = ["password", "secret", "authorization", "cookie", "token", "key"];

/** `SECRET_KEY_BASE`, `dbPass` and `x-api-key` have a kind. `tokenCount` and `PASSWORD_FILE` have none. */
export function kindOfName(name: string): NameKind | undefined {
  // The shell's working folder.
  if (name === "PWD") return "token";
  const words = (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
  if (words.includes("webhook") && /^(?:webhook|url|uri)$/.test(words.at(-1) ?? "")) return "webhook";
  const from = words.findLastIndex((word) => ABOUT.has(word)) + 1;
  const kinds = words.map((word, at) => at >= from && kindOfWord(word, words[at - 1] ?? "", at === words.length - 1));
  const kind = STRONGEST_FIRST.find((one) => kinds.includes(one));
  // In code the last word says what a thing is: `passwordDialog`. A variable such as `PASSWORD_BILLING` is a password.
  if (!kind || kinds.at(-1) || !/[a-z]/.test(name) || VARIANTS.has(words.at(-1) ?? "")) return kind;
  return kind === "key" || kind === "cookie" ? undefined : "related";
}
