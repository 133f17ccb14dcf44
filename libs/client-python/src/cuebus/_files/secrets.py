"""What counts as a secret. A test keeps all of this the same as in libs/checkout/src/rules.ts."""

import re

# Lines of a .gitignore, for names in lower case.
SECRET_NAMES = """
.env .env.* .env-* *.env .envrc .dev.vars !.env*.example !.env*.sample !.env*.template !.env*.dist !example.env
!sample.env id_rsa id_dsa id_ecdsa id_ecdsa_sk id_ed25519 id_ed25519_sk *.key *.p12 *.pfx *.jks *.keystore *.ppk *.kdbx
.netrc _netrc .npmrc .pypirc .git-credentials .pgpass .my.cnf .htpasswd .vault-token .s3cfg hgrc kubeconfig
credentials.json client_secret*.json secrets.json secrets.yaml secrets.yml secrets.toml *.tfstate *.tfstate.* *.tfvars
.ssh/ .gnupg/ .aws/ .azure/ .kube/ **/.docker/config.json **/.config/gcloud/ **/.config/gh/ **/.local/share/cuebus/
"""

# A larger file is no key, whatever it quotes.
MAX_KEY_BYTES = 64 * 1024
# With its body, in PEM or inside a JSON string, so that code which only names the heading is no key.
PRIVATE_KEY = re.compile(rb"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]|[\w-]+: [^\n]*\n){1,20}[A-Za-z0-9+/]{40}")


def is_private_key(content: bytes) -> bool:
    return len(content) <= MAX_KEY_BYTES and PRIVATE_KEY.search(content) is not None
