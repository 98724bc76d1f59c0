# shellcheck shell=bash
# Functions that ./run, ./check and the stages share. Source it from the repository's root.

JOBS=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

say() { printf '\n== %s\n' "$*" >&2; }

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs whichever Debian packages in the given lists are missing. "a|b" takes the first that the system offers.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "This is not Debian or Ubuntu, so nothing is installed. The packages needed are listed in: $*"
        return
    fi
    local entry name missing=() chosen=()
    while read -r entry; do
        for name in ${entry//|/ }; do
            if [ "$(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null)" = installed ]; then continue 2; fi
        done
        missing+=("$entry")
    done < <(sed 's/#.*//' "$@" | tr -s '[:space:]' '\n' | sed '/^$/d' | sort -u)
    [ ${#missing[@]} -gt 0 ] || return 0

    say "Installing with apt-get: ${missing[*]}"
    as_root apt-get update -qq >&2
    for entry in "${missing[@]}"; do
        for name in ${entry//|/ }; do
            if apt-cache policy "$name" | grep 'Candidate: [0-9]' >/dev/null; then break; fi
        done
        chosen+=("$name")
    done
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${chosen[@]}" </dev/null >&2
}

# Makes .venv hold the given requirements, and puts it on the PATH.
install_python_packages() {
    local file options=() stamp
    stamp=$(cat "$@" | cksum)
    if [ "$(cat .venv/stamp 2>/dev/null)" != "$stamp" ]; then
        say "Installing into .venv with pip: the packages in $*"
        for file in "$@"; do options+=(-r "$file"); done
        [ -x .venv/bin/python ] || python3 -m venv .venv
        .venv/bin/python -m pip install --quiet --no-compile "${options[@]}" >&2
        echo "$stamp" >.venv/stamp
    fi
    PATH=$PWD/.venv/bin:$PATH
}

# Prints the newest installed version of an LLVM tool, such as clang++ or clang-tidy.
llvm_tool() {
    compgen -c "$1-" | grep -E "^${1//+/\\+}-[0-9]+$" | sort -V | tail -n 1 | grep . || echo "$1"
}

# configure FOLDER [CMAKE OPTION...]: sets up a build of the tests.
configure() {
    local folder=$1 options=(-DLULL_TESTS=ON "-DLULL_WERROR=$([ -n "${CI:-}" ] && echo ON || echo OFF)")
    shift
    [ -e "$folder/CMakeCache.txt" ] || options+=(-G Ninja)
    if command -v ccache >/dev/null; then
        export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
        options+=(-DCMAKE_C_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
    fi
    cmake -B "$folder" --log-level=WARNING "${options[@]}" "$@"
}

# configure_sanitized FOLDER SANITIZERS [CMAKE OPTION...]: the same with Clang and -fsanitize.
configure_sanitized() {
    configure "$1" "-DLULL_SANITIZE=$2" "-DCMAKE_C_COMPILER=$(llvm_tool clang)" \
        "-DCMAKE_CXX_COMPILER=$(llvm_tool clang++)" "${@:3}"
}

# compile FOLDER [TARGET...]
compile() {
    cmake --build "$1" --parallel "$JOBS" ${2:+--target "${@:2}"}
}

# expect_realtime_violation COMMAND...: the command plants an allocation, and RealtimeSanitizer must stop it.
expect_realtime_violation() {
    local report
    if report=$("$@" 2>&1); then
        echo "RealtimeSanitizer missed the allocation that is planted in: $*" >&2
        return 1
    fi
    grep -m 1 'RealtimeSanitizer: unsafe-library-call' <<<"$report"
}
