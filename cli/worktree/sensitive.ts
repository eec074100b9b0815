const SENSITIVE = [
  /^\.env(?:rc)?$|^\.env[._-]|\.env$|\.env\.(?:local|dev|prod|production|staging)$|^\.dev\.vars|^\.secrets?$/,
  /^(?:\.npmrc|\.pypirc|[._]netrc|\.pgpass|\.htpasswd|\.git-credentials|\.dockercfg|kubeconfig|credentials)$/,
  /^id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?$|\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars(?:\.json)?|tfstate(?:\.backup)?)$/,
  /^(?:\.?(?:secrets?|credentials)(?:[._-](?:local|dev|prod|production|staging))?|local\.settings|service[-_]?account[\w-]*|client_secret[\w.-]*)\.(?:json|ya?ml|toml|ini|txt)$/,
];
const SENSITIVE_PATH = /(?:^|\/)(?:\.kube\/config|\.docker\/config\.json)$/;
/** What `sed -i.bak`, an editor or a careful agent adds to the name of a copy. */
const BACKUP = /(?:[._-](?:bak|backup|old|orig|save|tmp|copy)\d*|~)$/;
const EXAMPLE = /\.(?:example|sample|template|dist)$/;

/** A file that exists to hold secrets, of which masking might miss one. */
export function isSensitive(path: string): boolean {
  const original = path.toLowerCase().replace(BACKUP, "");
  const name = original.slice(original.lastIndexOf("/") + 1);
  return SENSITIVE_PATH.test(original) || (!EXAMPLE.test(name) && SENSITIVE.some((pattern) => pattern.test(name)));
}
