// Tokens that their own shape gives away. Most formats are those that gitleaks' default rules describe.
import { longRuns } from "./long-runs";
import { eachMatch, isRandom, type Span } from "./value";

const [ALNUM, WORD, HEX, BASE64] = [
  String.raw`[A-Za-z\d]`,
  String.raw`[\w-]`,
  String.raw`[a-f\d]`,
  String.raw`[\w+/=-]`,
];

/** Prefixes, which are patterns, by the characters that follow and the fewest of them. Tokens get longer over the years. */
const PREFIXED: [body: string, least: number, prefixes: string][] = [
  [ALNUM, 20, "gh[pousr]_ LTAI NR(?:AK|II|JS)- sbp_ rnd_ CFPAT- ck_ cs_"],
  [
    ALNUM,
    24,
    "npm_ hf_ api_org_ gsk_ r8_ xai- pplx- nfp_ pnu_ pul- ico- p8e- ntn_ secret_ lin_(?:api|oauth)_ shp(?:at|ca|pa|ss)_",
  ],
  [
    ALNUM,
    24,
    "do[opr]_v1_ sq[uap]_ sntryu_ rubygems_ rdme_ CLOJARS_ shippo_(?:live|test)_ napi_ bkua_ ph[xs]_ csk- fw_ pcsk_\\w{4,8}_",
  ],
  [ALNUM, 50, "AKCp cmVmd EZ[AT]K EAA[A-Z] AGE-SECRET-KEY-1"],
  [ALNUM, 16, `sm_[aps]at_ re_${ALNUM}{8}_`],
  [HEX, 32, "dapi key- SK s-s4t2(?:ud|af)- pat[A-Za-z\\d]{14}\\."],
  [WORD, 10, "[sr]k_(?:live|test|prod)_ xox[abcdeoprs]- xoxe\\.xox[bp]- xapp-\\d- FLWSECK(?:_TEST)?-"],
  [
    WORD,
    20,
    "github_pat_ GR1348941 GOCSPX- dckr_(?:pat|oat)_ sq0(?:atp|csp)- tskey-[a-z]{3,8}- sb_secret_ tvly- lsv2_(?:pt|sk)_",
  ],
  [WORD, 20, "hv[sbr]\\. glsa_ sgp_ pat-(?:na|eu)\\d- CCIPAT_ vc[pkia]_ wandb_v1_"],
  [
    WORD,
    30,
    "AIza AQVN lw[ap]_ pypi-Ag nvapi- figd_ fo1_ fio-u- HRKU- PMAK- xkeysib- xsmtpsib- tfp_ tk-us- dnkey- sha256~ 1//0",
  ],
  [
    WORD,
    30,
    "duffel_(?:live|test)_ access-(?:sandbox|development|production)- v1\\.0-(?=[a-f\\d]{24}-) dp\\.(?:pt|st|ct|sa|scim)\\.(?:\\w{1,20}\\.)?",
  ],
  [WORD, 60, "EAAA sl\\.(?:u\\.)?"],
  [
    BASE64,
    24,
    "whsec_ glc_ pscale_(?:tkn|pw|oauth)_ sntrys_ ops_eyJ eyJrIjoi AT[AC]TT3 fm(?:1[ar]|2)_ bedrock-api-key-",
  ],
  [BASE64, 100, "ABSK"],
];

const SHAPED = [
  `sk[-_]${WORD}{20,}`,
  String.raw`(?:A[KS]IA|ABIA|ACCA)[A-Z\d]{16}(?!${ALNUM})`,
  String.raw`API-[A-Z\d]{26}(?!${ALNUM})`,
  String.raw`A3-[A-Z\d]{6}-[A-Z\d-]{29,30}`,
  // GitLab, Google OAuth, SendGrid, Dynatrace, Harness, Mapbox and JSON Web Tokens have parts with dots between them.
  String.raw`(?:gl(?:pat|dt|rt|ptt|cbt|ffct|ft|imt|agent|oas|soat)-|ya29\.(?:c\.)?|SG\.|dt0[cs]\d\d\.|[ps]at\.(?=${WORD}{22}\.)|sk\.(?=eyJ))${WORD}{16,}(?:\.${WORD}{2,}){0,3}`,
  String.raw`eyJ\w{8,}\.\.?${WORD}{8,}(?:\.${WORD}{8,}){0,3}`,
  // Terraform Cloud, Discord, Mailchimp, Telegram and Microsoft Entra have their mark in the middle.
  String.raw`${ALNUM}{14}\.atlasv1\.${WORD}{40,}`,
  String.raw`[MNO]${ALNUM}{22,27}\.${WORD}{6}\.${WORD}{27,}`,
  String.raw`${HEX}{32}-us\d{1,2}\b`,
  String.raw`(?:bot)?\d{8,12}:AA${WORD}{30,}`,
  String.raw`[\w~.]{3}\dQ~[\w~.-]{31,}`,
];

const FORMATS = [
  ...PREFIXED.map(([body, least, prefixes]) => `(?:${prefixes.replaceAll(" ", "|")})${body}{${least},}`),
  ...SHAPED,
  // V8 runs out of stack on megabytes of `x{20,}`, and not on `x{20}x*`.
].map((format) => format.replace(/(\[[^\]]{1,20}\]|\\w)\{(\d{1,3}),\}/g, "$1{$2}$1*"));
/** A token may follow a `-`, which in a diff or in grep's output is no part of it. */
const TOKEN = new RegExp(String.raw`\b(?:${FORMATS.join("|")})`, "g");
const longWords = longRuns(/[\w.~:/+=-]/, 18);
/** Turns away most paths and identifiers. */
const UNBROKEN = /\d|[A-Z]{2}|[A-Za-z]{20}/;

/** Not `sk-learn-upgrade-to-version-2`, nor a manual's `ghp_xxxx…`. */
function isToken(text: string): boolean {
  if (/[xX]{12}/.test(text)) return false;
  if (/^sk[-_](?!live_|test_|prod_)/.test(text))
    return /[\dA-Z]/.test(text) && (isRandom(text) || /[A-Za-z\d]{16}/.test(text));
  return /^(?:A[KS]IA|gh[pousr]_)/.test(text) || isRandom(text) || /\d{4}|[A-Za-z\d]{24}/.test(text);
}

export function findTokens(text: string, spans: Span[]): void {
  for (const { start, end } of longWords(text)) {
    const word = text.slice(start, end);
    if (!UNBROKEN.test(word)) continue;
    eachMatch(TOKEN, word, ({ 0: token, index }) => {
      if (isToken(token)) spans.push({ start: start + index, end: start + index + token.length });
    });
  }
}
