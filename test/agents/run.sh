#!/bin/sh
# Installs the pinned agents, then runs them in a network that has only loopback, so nothing can leave. Linux only.
set -eu
cd "$(dirname "$0")"
node -e 'process.exit(+(process.versions.node.localeCompare("22.19", "en", { numeric: true }) < 0))' || { echo "pi needs Node 22.19 or later." >&2; exit 1; }
install() { [ ! package-lock.json -nt node_modules/.package-lock.json ] && [ -d node_modules ] || npm ci --ignore-scripts --no-audit --no-fund "$@"; }
install
(cd ../frameworks && install --omit=optional)
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec npx vitest run --root . "$@"' - "$@"
