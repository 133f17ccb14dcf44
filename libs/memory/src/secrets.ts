// A memory goes into every later prompt, so no proposal may hold a credential. This catches accidents, and no more.
const SECRETS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY.*/g,
  // The password in a URL.
  /(?<=:\/\/[^\s:/@]{0,100}:)[^\s/@]+(?=@)/g,
  // Keys that name their issuer, and JSON Web Tokens.
  /\b(sk-|[sr]k_(live|test)_|gh[opsur]_|github_pat_|glpat-|xox[abps]-|AKIA|AIza|hf_|npm_|whsec_|eyJ)(?=[\w.-]*[A-Z\d])[\w.-]{16,}/g,
  // A value with a digit, after a word that calls it a secret. The name of a variable or a file is none.
  /(?<=(?:[Pp]ass(?:word|phrase)|PASSWORD|[Ss]ecret|SECRET|[Tt]oken|TOKEN|(?:API|api|access)[ _-]?(?:key|KEY))(?: (?:for|of|to)(?: \S{1,40}){1,4})?(?: is:? | ?[:=] ?)["'`]?)(?![$~./"'`]|[A-Z\d]+_[A-Z\d_]+\b)(?=\S*\d)\S{6,}/g,
];

/** For a line of at most a few thousand characters. */
export function withoutSecrets(line: string): string {
  return SECRETS.reduce((text, secret) => text.replace(secret, "[secret]"), line);
}
