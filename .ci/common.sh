# What .ci/run and .ci/compatibility share.

step() { printf '\n=== %s (at %d s)\n' "$1" "$SECONDS"; }
fail() { echo "FAILED: $1" >&2; exit 1; }
mvn() { command mvn --batch-mode --no-transfer-progress "$@"; }
