# Sourced by the launchers. Exports JAVA_HOME for a JDK 25 or later, or exits with one line.

jdk_feature_release() {
  [ -x "$1/bin/javac" ] && sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release" 2>/dev/null
}

jdk_on_path() {
  local javac
  javac=$(command -v javac) && dirname "$(dirname "$(readlink -f "$javac")")"
}

find_jdk() {
  local home release found="no JDK"
  local -a homes=("${JAVA_HOME:-}" "$(jdk_on_path)")
  # WARPJAR_JDK_DIRS, separated by colons, replaces the usual folders that hold JDKs.
  local folders="/usr/lib/jvm:/opt/java:/Library/Java/JavaVirtualMachines"
  folders+=":${HOME:-}/.sdkman/candidates/java:${HOME:-}/.jdks"
  local -a parents
  IFS=: read -r -a parents <<<"${WARPJAR_JDK_DIRS:-$folders}"
  for home in "${parents[@]}"; do
    homes+=("$home"/* "$home"/*/Contents/Home)
  done
  for home in "${homes[@]}"; do
    release=$(jdk_feature_release "$home") || continue
    if [ "${release:-0}" -ge 25 ]; then
      export JAVA_HOME=$home
      return
    fi
    found="only JDK $release"
  done
  echo "Warpjar needs JDK 25 and found $found: install one (https://adoptium.net) and set JAVA_HOME to it." >&2
  exit 2
}

find_jdk
