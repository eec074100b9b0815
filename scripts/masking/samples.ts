// Made-up secrets for measuring the masker. Tests do not use them: a form that the masker is tuned on measures nothing.
import { createHash } from "node:crypto";

const [LOWER, UPPER, DIGITS] = ["abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"];
const ALPHABETS: Record<string, string> = {
  a: LOWER + UPPER + DIGITS,
  b: `${LOWER}${UPPER}${DIGITS}+/`,
  w: `${LOWER}${UPPER}${DIGITS}_-`,
  s: `${LOWER}${UPPER}${DIGITS}!@#%^*$&`,
  h: `${DIGITS}abcdef`,
  u: UPPER + DIGITS,
  l: LOWER,
  d: DIGITS,
};

/** `{a36}` stands for 36 random characters of the alphabet `a`. Those are the secret. */
const TOKENS = `ghp_{a36} gho_{a36} ghs_{a36} github_pat_{a22}_{a59} glpat-{w20} gldt-{w20} glrt-{w20} glptt-{h40}
  sk-ant-api03-{w93}AA sk-proj-{w74}T3BlbkFJ{w74} sk-or-v1-{h64} pplx-{a48} hf_{a34} r8_{a37} gsk_{a52} AKIA{u16} ABSK{b120}
  AIza{w35} GOCSPX-{w28} ya29.{w90} {a3}8Q~{w34} LTAI{a20} dop_v1_{h64} doo_v1_{h64} dapi{h32} dp.pt.{a43} fo1_{w43}
  hvs.{w95} {a14}.atlasv1.{w64} HRKU-AA{w58} pscale_tkn_{w43} pul-{h40} sbp_{h40} nfp_{a36} rnd_{a28} tskey-auth-{a12}-{a32}
  xoxb-{d12}-{d13}-{a24} xoxp-{d12}-{d12}-{d12}-{h32} xapp-1-A{u10}-{d13}-{h64} {d10}:AA{w33} M{a25}.{a6}.{w38}
  sk_live_{a24} rk_prod_{a40} whsec_{a32} sq0atp-{w22} shpss_{h32} shippo_live_{h40} EZAK{a54} SG.{w22}.{w43} SK{h32}
  key-{h32} {h32}-us14 xkeysib-{h64}-{a16} re_{a8}_{a24} npm_{a36} pypi-AgEIcHlwaS5vcmc{w70} rubygems_{h48} dckr_pat_{w27}
  CLOJARS_{h60} AKCp{a69} lin_api_{a40} ntn_{d11}{a35} ATATT3{w180} pat{a14}.{h64} PMAK-{h24}-{h34} figd_{w40}
  glsa_{a32}_{h8} glc_{b60} NRAK-{u27} sntryu_{h64} squ_{h40} dt0c01.{u24}.{u64} sha256~{w43} AGE-SECRET-KEY-1{u58}
  ops_eyJ{b260} eyJ{a30}.eyJ{w60}.{w43} EAAM{a120} pnu_{a36} tfp_{w59} sgp_{h40}`.split(/\s+/);

const FORMS = `export DATABASE_PASSWORD='{s18}'
SMTP_PASS={s12}
REDIS_PASSWORD={l6}{d1}
ADMIN_PW={a10}
SECRET_KEY_BASE={h128}
STRIPE_SECRET_LIVE={a32}
DATA_ENCRYPTION_KEY={b43}=
APP_KEY=base64:{b43}=
aws_secret_access_key = {b40}
aws configure set aws_secret_access_key {b40}
DD_API_KEY={h32} datadog-agent run
HEROKU_API_KEY={h8}-{h4}-{h4}-{h4}-{h12}
spring.datasource.password={a14}
  password: {l8}
  db_password: "{s16}"
  "clientSecret": "{w40}",
  'refresh_token' => '{a48}',
const apiKey: string = "{h32}";
apiToken := "{a30}"
SECRET_KEY = 'django-insecure-{s50}'
os.environ["OPENWEATHER_KEY"] = "{h32}"
define('DB_PASSWORD', '{s14}');
conn = connect(host="db", user="app", passwd="{l5}{d3}")
client.login("admin", "{s14}")
$env:AZURE_CLIENT_SECRET = "{w38}"
ENV NPM_TOKEN {a36}
docker run -e MYSQL_ROOT_PASSWORD={l7} mysql:8
helm install db chart --set auth.rootPassword={a12}
kubectl create secret generic db --from-literal=password={s12}
terraform apply -var 'db_password={s16}'
gh secret set DEPLOY_KEY --body "{a40}"
curl -H "authorization: bearer {w40}" https://api.example.com
curl -H 'Authorization: Basic {a22}==' https://api.example.com
curl -H "Authorization: token {h40}" https://api.example.com
curl -H "X-Api-Key: {a32}" https://api.example.com
curl -sS --user deploy:{a12} https://ci.example.com
curl -u {a32}: https://api.example.com
curl "https://api.example.com/v1/items?api_key={h32}&page=2"
curl -d "grant_type=password&username=al&password={a10}" https://example.com
wget --http-password={a12} https://example.com
Cookie: theme=dark; sessionid={a32}
< set-cookie: connect.sid=s%3A{a32}.{a40}; Path=/; HttpOnly
mysql -h db -u root -p{a10} shop
mongosh --username app --password {a14}
redis-cli -h cache -a {a20} ping
sshpass -p '{s10}' ssh deploy@host
docker login -u ci -p {a24} registry.example.com
echo {a24} | docker login -u ci --password-stdin
openssl pkcs12 -export -passout pass:{a12}
keytool -list -storepass {a12}
ALTER USER app WITH PASSWORD '{s14}';
CREATE USER 'app'@'%' IDENTIFIED BY '{s14}';
postgres://app:{a5}${"$"}{a6}@db.internal:5432/main
redis://:{a24}@cache:6379
git clone https://{h40}@git.example.com/a/b.git
jdbc:mysql://db/shop?user=app&password={a12}
Server=db;Database=shop;User Id=sa;Password={a6}!{a5};Encrypt=true
DefaultEndpointsProtocol=https;AccountName=shop;AccountKey={b86}==
https://shop.blob.core.windows.net/a?sv=2022-11-02&sig={a43}%3D
https://hooks.slack.com/services/T0A1B2C3D/B0E4F5G6H/{a24}
https://discord.com/api/webhooks/112233445566778899/{w68}
https://api.telegram.org/bot{d10}:AA{w33}/sendMessage
machine api.example.com login al password {a14}
//registry.example.com/:_authToken={h8}-{h4}-{h4}-{h4}-{h12}
db.internal:5432:main:app:{a14}
<password>{s14}</password>
<add key="ApiSecret" value="{a24}" />
{"auths": {"registry.example.com": {"auth": "{b38}=="}}}
{"name": "DB_PASSWORD", "value": "{a12}"}
- name: API_TOKEN⏎  value: {a24}
kind: Secret⏎data:⏎  dsn: {b42}==
PrivateKey = {b43}=
The password is {a6}{d2}!
Log in as admin / {a12}
Your new key: {a40}
-----BEGIN RSA ${"PRIVATE"} KEY-----⏎{b64}⏎{b64}⏎{b22}==⏎-----END RSA ${"PRIVATE"} KEY-----
-----BEGIN OPENSSH ${"PRIVATE"} KEY-----⏎{b70}⏎{b70}⏎{b31}=
{b64}⏎{b64}⏎{b64}
{b64}⏎{b24}⏎-----END ${"PRIVATE"} KEY-----`.split("\n");

const eachLine = (wrap: (line: string, number: number) => string) => (lines: string[]) => lines.map(wrap).join("\n");
const SETTINGS = [
  eachLine((line) => line),
  eachLine((line) => `-${line}`),
  eachLine((line) => `\x1b[32m+${line}\x1b[m`),
  eachLine((line, number) => `${String(number + 8).padStart(6)}\t${line}`),
  eachLine((line, number) => `${number + 8}→${line}`),
  eachLine((line, number) => `deploy/prod.txt:${number + 8}:${line}`),
  eachLine((line) => `2026-03-01T10:00:00.123Z ${line}\r`),
  (lines: string[]) => JSON.stringify({ stdout: `output\n${lines.join("\n")}\n` }),
];

export interface Sample {
  group: "bare tokens" | "forms";
  template: string;
  text: string;
  secrets: string[];
}

function fill(template: string, seed: string) {
  const secrets: string[] = [];
  const filled = template.replace(/\{([a-z])(\d+)\}/g, (_whole, name: string, length: string) => {
    const alphabet = ALPHABETS[name] ?? "";
    const hash = createHash("shake256", { outputLength: Number(length) }).update(
      `${seed} ${secrets.length} ${template}`,
    );
    const secret = [...hash.digest()].map((byte) => alphabet[byte % alphabet.length]).join("");
    secrets.push(secret);
    return secret;
  });
  return { lines: filled.split("⏎"), secrets };
}

/** Every token and form in every setting, each with other random characters. */
export function samples(seed: string): Sample[] {
  const inSettings = (group: Sample["group"]) => (template: string) =>
    SETTINGS.map((setting, index) => {
      const { lines, secrets } = fill(template, `${seed} ${index}`);
      return { group, template, text: setting(lines), secrets };
    });
  return [...TOKENS.flatMap(inSettings("bare tokens")), ...FORMS.flatMap(inSettings("forms"))];
}
