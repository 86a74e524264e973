# What postgres.sh and mariadb.sh share.

free_port() { python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'; }

install_package() {
  local sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -q
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "$1"
}

# as_user USER COMMAND...: the servers refuse to run as root.
as_user() { if [ "$(id -u)" = 0 ]; then (cd / && runuser -u "$1" -- "${@:2}"); else "${@:2}"; fi; }
