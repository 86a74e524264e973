# Builds the jars of the commit in .ci/released-commit. Source this file at the root of the checkout.

released_modules=(retry-core retry-spring-boot-starter retry-durable-spring-boot-starter)

# build_released_jars DIR puts the jar of each released module into DIR, and installs nothing.
# It builds nothing if DIR already has the jars of that commit, so several steps can share one build.
build_released_jars() (
  local jars=$1 commit source module
  commit=$(<.ci/released-commit)
  if grep -qsx "$commit" "$jars/commit"; then return; fi
  if ! git cat-file -e "$commit"; then
    echo "The released commit $commit is not in this clone: run git fetch --unshallow" >&2
    return 1
  fi

  source=$(mktemp -d)
  trap "rm -rf '$source'" EXIT
  git archive "$commit" | tar -x -C "$source" || return
  (cd "$source" && MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" command mvn --batch-mode --quiet package \
    -pl "$(IFS=,; echo "${released_modules[*]}")" -Dquick -Dmaven.test.skip -Dkotlin.skip -Dmaven.source.skip) || return

  mkdir -p "$jars"
  for module in "${released_modules[@]}"; do
    cp "$source/$module/target/$module"-*[0-9].jar "$jars" || return
  done
  echo "$commit" >"$jars/commit"
)
