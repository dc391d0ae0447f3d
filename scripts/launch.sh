# Sourced by the launchers, which then call: launch FOLDER MAIN [ARG...]
#
# FOLDER is the program's Maven module. MAIN is module/class for the module path, or a class for
# the class path. A bundle runs its runtime/ on lib/ and lib/NAME/, where NAME is FOLDER's last
# part. A checkout runs a JDK on FOLDER/target, and builds that first when it is missing or stale.
# A launcher may add to java_options, and a user may set JAVA_OPTS.

root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
. "$root/scripts/locale.sh"

java_options=(
  -XX:MaxRAMPercentage=75
  -Xlog:disable -Xlog:all=warning:stderr
  '-Djava.util.logging.SimpleFormatter.format=%4$s: %5$s%n'
  '-Djdk.system.logger.format=%4$s: %5$s%n'
)

launcher_fails() {
  echo "$1" >&2
  exit 2
}

# Maven writes libraries.txt last, so it dates the build.
is_built() {
  local stamp=$root/$1/target/libraries.txt jar name folder
  local -a names=("${1##*/}" compiler maven-plugin) sources=("$root/pom.xml")
  local -a own=("$root/$1/target/warpjar-${1##*/}"-*[0-9T].jar)
  [[ -f $stamp && -f ${own[0]} && -d $root/$1/target/lib ]] || return 1
  for jar in "$root/$1"/target/lib/warpjar-*.jar; do
    jar=${jar##*/warpjar-}
    names+=("${jar%%-[0-9]*}")
  done
  for name in "${names[@]}"; do
    for folder in "$root"/{,tools/,libraries/}"$name"; do
      sources+=("$folder/pom.xml" "$folder/src/main")
    done
  done
  [[ -z $(find "${sources[@]}" -newer "$stamp" -print -quit 2>/dev/null) ]]
}

build_if_stale() (
  is_built "$1" && exit
  # Launchers that start together build once.
  if command -v flock >/dev/null; then
    exec 9<"$root/pom.xml"
    flock 9
    is_built "$1" && exit
  fi
  target=$root/$1/target
  [[ -w $root ]] || launcher_fails "Cannot build in $root, which is read-only: run ./build package as its owner."
  echo "Building warpjar-${1##*/}. The first time, Maven also downloads its plugins." >&2
  rm -rf "$target/libraries.txt" "${target:?}/lib" "$target"/*.jar
  mkdir -p "$target"
  if ! "$root/build" --quiet -Dquick -Dmaven.test.skip --projects "$1" --also-make package \
    </dev/null >"$target/launch.log" 2>&1 9<&-; then
    head -n 40 "$target/launch.log" >&2
    launcher_fails "The build failed. Its whole output is in $target/launch.log."
  fi
)

launch() {
  local folder=$1 main=$2 java jar path native=""
  local -a candidates user_options
  shift 2
  [[ $root != *:* ]] || launcher_fails "Java cannot load jars from $root: move it to a path without a colon."
  if [[ -x $root/runtime/bin/java ]]; then
    java=$root/runtime/bin/java
    candidates=("$root"/lib/*.jar "$root/lib/${folder##*/}"/*.jar)
  else
    . "$root/scripts/jdk.sh"
    java=$JAVA_HOME/bin/java
    build_if_stale "$folder"
    candidates=("$root/$folder/target/warpjar-${folder##*/}"-*[0-9T].jar "$root/$folder"/target/lib/*.jar)
  fi
  for jar in "${candidates[@]}"; do
    [[ -f $jar ]] || continue
    path=${path:+$path:}$jar
    # Java warns about native access for a module that is absent.
    case ${jar##*/} in
      warpjar-backend-ffm-*) native+=,dev.warpjar.backend.ffm ;;
      warpjar-backend-jcuda-*) native+=,dev.warpjar.backend.jcuda,jcuda ;;
      warpjar-tck-*) native+=,dev.warpjar.tck,ALL-UNNAMED ;; # The second is for tck --jar.
    esac
  done
  read -r -a user_options <<<"${JAVA_OPTS:-}"
  java_options+=(${user_options[@]+"${user_options[@]}"})
  if [[ $main == */* ]]; then
    exec "$java" "${java_options[@]}" ${native:+"--enable-native-access=${native#,}"} \
      --module-path "$path" --module "$main" "$@"
  fi
  exec "$java" "${java_options[@]}" --enable-native-access=ALL-UNNAMED --class-path "$path" "$main" "$@"
}
