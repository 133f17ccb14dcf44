# Sourced. Enters the client's folder and puts the pinned tools on PATH, installing them on first use.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

venv="${XDG_CACHE_HOME:-$HOME/.cache}/cuebus/python/client-tools"
if [[ ! -x $venv/bin/python ]] || ! cmp -s scripts/requirements.txt "$venv/requirements.txt"; then
  python3 -m venv --clear "$venv"
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r scripts/requirements.txt
  cp scripts/requirements.txt "$venv/requirements.txt"
fi
PATH="$venv/bin:$PATH"
