export const MASK = "[masked]";

// Each pattern's last group is the secret's own characters. Each starts only where a run of such characters does,
// which keeps it linear, and none takes a space, quote or shell operator, so masking cannot hide a command.
const KNOWN_PREFIXES = [
  /sk-(?=[\w-]{0,60}[0-9A-Z])[\w-]{20,}/,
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
const ANNOUNCED = [
  /(\b(?:Bearer|Basic) {1,4})(?=[\w+/.~-]{0,80}[\d=])[\w+/.~-]{16,}={0,2}/g,
  /(:\/\/[\w.%+-]{0,100}:)[\w.%+~!*=,-]{1,200}(?=@)/g,
  new RegExp(String.raw`(${SECRET_NAME}\\?["']?(?: {0,4}[=:] {0,4})\\?["']?)${KEY_SHAPED}`, "gi"),
  new RegExp(`(--${SECRET_NAME} )${KEY_SHAPED}`, "gi"),
];
const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)((?:(?:\s|\\[nr]){1,20}[A-Za-z0-9+/=]{16,4000}){1,200}(?:(?:\s|\\[nr]){1,20}[A-Za-z0-9+/=]{1,15}(?=(?:\s|\\[nr]){1,20}-----END))?)/g;
const SECRET_FIELD = new RegExp(`${SECRET_NAME}$`, "i");
const WHOLE_VALUE = new RegExp(`^${KEY_SHAPED}$`, "i");

/** Replaces key-shaped secrets, and nothing around them. `field` is the JSON key that holds the text, if any. */
export function maskSecrets(text: string, field = ""): string {
  if (text.length < 10) return text;
  if (SECRET_FIELD.test(field) && WHOLE_VALUE.test(text)) return MASK;
  let masked = text
    .replace(PRIVATE_KEY, (_all, header: string, body: string) => {
      return header + body.replace(/\\[nr]|[A-Za-z0-9+/=]+/g, (part) => (part.startsWith("\\") ? part : MASK));
    })
    .replace(PREFIXED, MASK);
  for (const pattern of ANNOUNCED) masked = masked.replace(pattern, `$1${MASK}`);
  return masked;
}
