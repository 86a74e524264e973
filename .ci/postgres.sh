# A throw-away PostgreSQL on loopback, for .ci/run and benchmarks/run. Sets RETRY_TEST_POSTGRES_URL.
. "$(dirname "${BASH_SOURCE[0]}")/servers.sh"

start_postgres() {
  compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || install_package postgresql
  pg_bin=$(compgen -G '/usr/lib/postgresql/*/bin' | sort -V | tail -n 1)
  pg_data=$(as_user postgres mktemp -d)
  local port
  port=$(free_port)
  as_user postgres "$pg_bin/initdb" --no-sync --auth=trust --username=postgres --pgdata="$pg_data" >/dev/null
  as_user postgres "$pg_bin/pg_ctl" start --wait --silent --pgdata="$pg_data" --log="$pg_data/log" \
    --options="-c listen_addresses=127.0.0.1 -c port=$port -c unix_socket_directories='' -c fsync=off"
  export RETRY_TEST_POSTGRES_URL="jdbc:postgresql://127.0.0.1:$port/postgres?user=postgres"
}

stop_postgres() {
  if [ -n "${pg_data:-}" ]; then
    as_user postgres "$pg_bin/pg_ctl" stop --silent --mode=immediate --pgdata="$pg_data" || true
    rm -rf "$pg_data"
  fi
  unset pg_data RETRY_TEST_POSTGRES_URL
}
