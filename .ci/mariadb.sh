# A throw-away MariaDB on loopback, for .ci/run and benchmarks/run. Sets RETRY_TEST_MARIADB_URL.
. "$(dirname "${BASH_SOURCE[0]}")/servers.sh"

start_mariadb() {
  [ -x /usr/sbin/mariadbd ] || install_package mariadb-server
  maria_dir=$(as_user mysql mktemp -d)
  local port options=(--no-defaults --datadir="$maria_dir/data" --innodb-flush-log-at-trx-commit=0)
  port=$(free_port)
  as_user mysql mariadb-install-db "${options[@]}" --auth-root-authentication-method=normal --skip-test-db >/dev/null
  as_user mysql /usr/sbin/mariadbd "${options[@]}" --bind-address=127.0.0.1 --port="$port" \
    --socket="$maria_dir/socket" --pid-file="$maria_dir/pid" --character-set-server=utf8mb4 >"$maria_dir/log" 2>&1 &
  maria_job=$!
  until mariadb-admin --no-defaults --host=127.0.0.1 --port="$port" --user=root ping >/dev/null 2>&1; do
    kill -0 "$maria_job" 2>/dev/null || { cat "$maria_dir/log" >&2; return 1; }
    sleep 0.2
  done
  export RETRY_TEST_MARIADB_URL="jdbc:mariadb://127.0.0.1:$port/?user=root"
}

stop_mariadb() {
  if [ -n "${maria_dir:-}" ]; then
    if [ -f "$maria_dir/pid" ]; then
      kill "$(<"$maria_dir/pid")" && wait "$maria_job" || true
    fi
    rm -rf "$maria_dir"
  fi
  unset maria_dir maria_job RETRY_TEST_MARIADB_URL
}
