export const MASK = "[masked]";

// Each pattern matches the secret's own characters. Each starts only where a run of such characters does,
// which keeps it linear, and none takes a space, quote or shell operator, so masking cannot hide a command.
const KNOWN_PREFIXES = [
  /sk-(?=[\w-]{0,60}[0-9A-Z])(?=[\w-]{0,60}(?:[A-Za-z0-9]{16}|[0-9a-f]{8}-))[\w-]{20,}/,
  /[sr]k_(?:live|test)_\w{16,}/,
  /gh[pousr]_[A-Za-z0-9]{20,}/,
  /github_pat_\w{22,}/,
  /glpat-[\w-]{20,}/,
  /xox[abeprs]-[\w-]{10,}/,
  /xapp-\d-[\w-]{10,}/,
  /A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])/,
  /AIza[\w-]{30,}/,
  /ya29\.[\w-]{20,}/,
  /(?:npm|hf|gsk|whsec|shpat|dop_v1)_[A-Za-z0-9]{24,}/,
  /xai-[A-Za-z0-9]{30,}/,
  /pypi-AgE[\w-]{30,}/,
  /SG\.[\w-]{16,}\.[\w-]{16,}/,
  /lw[ap]_[\w-]{32,}/,
  /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/,
];

/** Also after an escaped line end or a colour code, both of which end in a letter. */
const WORD_START = String.raw`(?:(?<![\w-])|(?<=\\[nrt]|\[[\d;]{1,12}m))`;
const SECRET_NAME = "(?:secret|token|passw(?:or)?d|api[_-]?key|access[_-]?key|private[_-]?key|secret[_-]?key)";
/** Letters and digits together, so that `token = getTokenFromRequest` is left alone. */
const KEY_SHAPED = String.raw`(?=[\w+/.-]{0,80}\d)(?=[\w+/.-]{0,80}[a-z])[a-z0-9][\w+/-]{15,}={0,2}(?![\w(+/-]|\.[a-z])`;

const PREFIXED = new RegExp(`${WORD_START}(?:${KNOWN_PREFIXES.map(({ source }) => source).join("|")})`, "g");
const AUTHORIZATION = /(\b(?:Bearer|Basic) {1,4})((?=[\w+/.~-]{0,80}[\d=])[\w+/.~-]{16,}={0,2})/g;
/** Not an image's `name:tag@sha256:…`. */
const URL_PASSWORD = /(:\/\/[\w.%+-]{0,100}:)[\w.%+~!*=,-]{1,200}(?=@(?!sha\d))/g;
/** Not `TOKEN= word`: to a shell that is an empty variable, and then a command. */
const SEPARATOR = String.raw`\\?["']?(?: {0,4}: {0,4}| {1,4}= {0,4}|=)\\?["']?`;
const NAMED = new RegExp(`(${SECRET_NAME}${SEPARATOR}|--${SECRET_NAME} )(${KEY_SHAPED})`, "gi");
const BREAK = String.raw`(?:\s|\\[nr]){1,20}`;
const PRIVATE_KEY = new RegExp(
  `(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)((?:${BREAK}[A-Za-z0-9+/=]{16,4000}){1,200}(?:${BREAK}[A-Za-z0-9+/=]{1,15}(?=${BREAK}-----END))?)`,
  "g",
);
const SECRET_FIELD = new RegExp(`${SECRET_NAME}$`, "i");
const WHOLE_VALUE = new RegExp(`^${KEY_SHAPED}$`, "i");

/** Most texts hold no secret, and one pass for the words that the patterns start with is far quicker than theirs. */
const HINT =
  /[sr]k[-_]|gh[pousr]_|github_pat|glpat|xox|xapp|a[ks]ia|aiza|ya29|(?:npm|hf|whsec|shpat|dop_v1|lw[ap])_|xai-|pypi-|sg\.|eyj|bearer|basic|:\/\/|secret|token|passw|key/i;

/** An identifier or a path, such as `sha256OfTheBody` or `config/v2/tokens`: a few words and hardly any digits. */
function readsAsWords(value: string): boolean {
  if (value.length > 100 || /\d{4}|[a-z]{15}/.test(value) || (value.match(/\d+/g)?.length ?? 0) > 2) return false;
  const words = value.replace(/v\d+/g, " ").match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  return words.length >= 3 && words.join("").length / words.length >= 3.5;
}

/** After a space, words are code or prose. In quotes or straight after `=` they are a passphrase, unless a path. */
function maskValue(whole: string, before: string, value: string): string {
  return (before.endsWith(" ") || value.includes("/")) && readsAsWords(value) ? whole : before + MASK;
}

/** A line of a key has capitals or padding. A command that was put under a key's header stays in view. */
function maskKeyLines(_whole: string, header: string, body: string): string {
  const isKeyLine = (line: string) => /[A-Z=]/.test(line) && !(line.includes("/") && readsAsWords(line));
  return header + body.replace(/\\[nr]|[A-Za-z0-9+/=]+/g, (part) => (isKeyLine(part) ? MASK : part));
}

/** Replaces key-shaped secrets, and nothing around them. `field` is the JSON key that holds the text, if any. */
export function maskSecrets(text: string, field = ""): string {
  if (text.length < 10) return text;
  if (SECRET_FIELD.test(field.slice(-20)) && WHOLE_VALUE.test(text)) return maskValue(text, "", text);
  if (!HINT.test(text)) return text;
  return text
    .replace(PRIVATE_KEY, maskKeyLines)
    .replace(PREFIXED, MASK)
    .replace(AUTHORIZATION, maskValue)
    .replace(URL_PASSWORD, `$1${MASK}`)
    .replace(NAMED, maskValue);
}
