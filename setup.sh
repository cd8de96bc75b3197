#!/usr/bin/env bash
# Installs the Debian packages that are missing, builds gputco in build/, and then does one thing:
#   ./setup.sh compare ...       runs gputco with these arguments (any command will do)
#   ./setup.sh test              runs the tests
#   ./setup.sh bench             runs the benchmarks; --help gives its flags
#   ./setup.sh calibrate         rewrites the speed model's constants, the GPUs' speeds, the index of rents and their pages
#   ./setup.sh install [PREFIX]  installs it, under ~/.local unless told otherwise
#   ./setup.sh package           makes the single-file program, a .deb, a tarball and their checksums in build/packages
#   ./setup.sh packages NAME...  only installs these packages
# BUILD_DIR and CMAKE_ARGS change where and how it is built. Its own messages go to standard error.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build_dir=${BUILD_DIR:-$root/build}
build_packages=(g++ cmake ninja-build libcli11-dev nlohmann-json3-dev libfmt-dev libyaml-cpp-dev zlib1g-dev
  libicu-dev libutf8proc-dev libabsl-dev tzdata libcurl4-openssl-dev libxlsxwriter-dev ca-certificates)
test_packages=(catch2 python3 python3-jsonschema python3-numpy python3-scipy python3-openpyxl python3-yaml python3-pandas
  make jq curl git dpkg-dev file)
bench_packages=(python3 python3-numpy python3-scipy time git)

say() { printf 'setup: %s\n' "$*" >&2; }

install_missing() {
  if ! command -v apt-get >/dev/null; then
    say "there is no apt-get here, so these must be installed already: $*"
    return
  fi
  local missing=() as_root=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { say "as root, run: apt-get install ${missing[*]}"; exit 3; }
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]}" >&2 </dev/null
}

# Shows a step's output only if it fails.
quietly() {
  "$@" >"$build_dir/setup.log" 2>&1 </dev/null || { cat "$build_dir/setup.log" >&2; exit 3; }
}

build() {
  local target=$1 options=() extra=()
  shift
  read -ra extra <<<"${CMAKE_ARGS:-}"
  if [[ ! -f $build_dir/CMakeCache.txt ]] && command -v ninja >/dev/null; then options=(-G Ninja); fi
  [[ -x $build_dir/gputco && $target != all ]] || say "building in $build_dir; the first time takes a few minutes"
  mkdir -p "$build_dir"
  quietly cmake -S "$root" -B "$build_dir" "${options[@]}" "$@" "${extra[@]}"
  quietly cmake --build "$build_dir" --target "$target" --parallel "$(getconf _NPROCESSORS_ONLN)"
}

case ${1:-} in
  packages)
    install_missing "${@:2}"
    ;;
  test)
    install_missing "${build_packages[@]}" "${test_packages[@]}"
    build all -DGPUTCO_BUILD_TESTS=ON
    ctest --test-dir "$build_dir" --output-on-failure --no-tests=error --parallel "$(getconf _NPROCESSORS_ONLN)" "${@:2}"
    ;;
  bench)
    install_missing "${build_packages[@]}" "${bench_packages[@]}"
    build gputco_program
    GPUTCO=$build_dir/gputco PATH=/usr/bin:$PATH python3 -B "$root/tools/benchmarks/run.py" "${@:2}"
    ;;
  calibrate)
    install_missing "${build_packages[@]}" "${test_packages[@]}"
    build gputco_calibrate -DGPUTCO_BUILD_TESTS=ON
    "$build_dir/tools/gputco_calibrate" write "$root"
    ;;
  package)
    install_missing "${build_packages[@]}" dpkg-dev file
    build gputco_manual
    rm -rf "$build_dir/packages"
    build gputco_single_file
    cpack --config "$build_dir/CPackConfig.cmake" -B "$build_dir/packages" >&2
    cd "$build_dir/packages"
    rm -rf _CPack_Packages
    cp "$root/tools/budget_job/gputco-budget-job" .
    sha256sum gputco* >SHA256SUMS
    ;;
  install)
    install_missing "${build_packages[@]}"
    build gputco_manual
    quietly cmake --install "$build_dir" --prefix "${2:-$HOME/.local}"
    say "installed ${2:-$HOME/.local}/bin/gputco"
    ;;
  *)
    install_missing "${build_packages[@]}"
    build gputco_program
    exec "$build_dir/gputco" "$@"
    ;;
esac
