# Sourced by the scripts, which set `root` first. All output goes to stderr, so that
# `./run summary FILE --json` prints only JSON.
# shellcheck shell=bash disable=SC2034,SC2154

build_packages=(g++ cmake ninja-build ccache qt6-base-dev qt6-charts-dev qt6-svg-dev qt6-websockets-dev
    qt6-qpa-plugins libqt6sql6-sqlite libyaml-cpp-dev libsimdjson-dev zlib1g-dev fonts-inter ca-certificates)
test_packages=(python3 python3-aiohttp openssl util-linux hostname dbus-daemon tzdata bash-completion poppler-utils)
lint_packages=(git clang-format clang-tidy shellcheck mypy pylint)

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "That takes root, and there is no sudo. As root, run: $*" >&2
        exit 1
    fi
}

# Installs those of the named Debian packages that are missing. Elsewhere it does nothing.
install_missing() {
    has_apt || return 0
    local package missing=()
    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing: ${missing[*]}" >&2
    as_root apt-get update -qq >&2 || echo "The package lists could not all be updated. Trying anyway." >&2
    if ! as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2; then
        echo "These packages could not be installed. Leaseline needs Debian 12, Ubuntu 24.04 or later." >&2
        exit 1
    fi
}

ensure_packages() {
    wanted_packages=("$@")
    install_missing "$@"
    # Qt Charts needs Qt's OpenGL headers. Debian 12 has them in a package of their own, and the folder without them.
    compgen -G '/usr/lib/*/cmake/Qt6OpenGL/Qt6OpenGLConfig.cmake' >/dev/null || install_missing libqt6opengl6-dev
}

list_requirements() {
    cat >&2 <<TEXT

Only Debian and Ubuntu are set up automatically. Install these, then run this again:
  a C++20 compiler, CMake 3.22 or later, and Ninja
  Qt 6.4 or later: Widgets, Network, Charts, Svg, WebSockets, Test, and Sql with its SQLite driver
  yaml-cpp, simdjson and zlib, with their headers
  for the tests: openssl, pdftotext, dbus-daemon, Qt's DBus, and Python 3.10 or later with aiohttp
In Debian they are called: ${wanted_packages[*]}
TEXT
}

# Turns Ninja's line for each step into one every ten seconds, and passes the compiler's messages on.
show_progress() {
    local line built all next=$((SECONDS + 10))
    while IFS= read -r line; do
        if [[ $line == 'step '* ]]; then
            read -r _ built all _ <<<"$line"
            ((SECONDS < next)) || { echo "Built $built of $all steps." && next=$((SECONDS + 10)); }
        elif [[ $line != 'ninja: no work to do'* ]]; then
            printf '%s\n' "$line"
        fi
    done
}

# Configures if it must, then builds. With nothing to do it prints nothing.
build_preset() (
    cd "$root" || exit 1
    if [[ ! -f build/$1/build.ninja ]]; then
        echo "Building Leaseline. The first time takes a few minutes." >&2
        if ! cmake --preset "$1" --log-level=WARNING >&2; then
            has_apt || list_requirements
            exit 1
        fi
    fi
    NINJA_STATUS='step %f %t ' cmake --build --preset "$1" --parallel "$(getconf _NPROCESSORS_ONLN)" | show_progress >&2
)
