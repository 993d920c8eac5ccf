# shellcheck shell=bash
# Finds or installs the tools that ./dev uses. docs/publishing.md lists them, and where they go.

CACHE=${BLOCKWAVE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/blockwave}
WASM_TARGET=wasm32-unknown-unknown
# conda-forge's compiler and wasm library must be of one version.
CONDA_RUST_VERSION=1.96.0
TRUNK_VERSION=0.21.14
BINARYEN_VERSION=121
OLDEST_NODE=20
# Pinned, since each release judges a little differently.
RUFF_VERSION=0.17.8
CLANG_FORMAT_VERSION=23.1.5
CPPLINT_VERSION=2.0.2
MYPY_VERSION=2.5.0

need_page_tools() {
  need_rust
  need_trunk
  need_wasm_bindgen
  need_node_modules
}

# Takes the first Rust with the wasm target: the one on PATH, conda-forge's, rustup's. conda-forge's
# goes first because it is pinned, so that its lints are the ones that the code was checked with.
need_rust() {
  has cc || install_system build-essential "a C compiler"
  has_wasm_target && return
  from_conda toolchain "rust=$CONDA_RUST_VERSION" "rust-std-$WASM_TARGET=$CONDA_RUST_VERSION" \
    "trunk=$TRUNK_VERSION" "binaryen=$BINARYEN_VERSION" && return
  if has rustup; then
    say "adding the wasm target with rustup"
    rustup target add "$WASM_TARGET" && has_wasm_target && return
  fi
  fail "Rust with the $WASM_TARGET target is needed. Install rustup or micromamba, then try again."
}

need_trunk() {
  has trunk && return
  from_conda trunk "trunk=$TRUNK_VERSION" "binaryen=$BINARYEN_VERSION" ||
    from_crates "trunk-$TRUNK_VERSION" trunk --version "$TRUNK_VERSION" --locked
}

# The tool and the library must be of one version.
need_wasm_bindgen() {
  local version
  version=$(awk -F'"' '/^name = "wasm-bindgen"\r?$/ { getline; print $2 }' Cargo.lock)
  has wasm-bindgen && [[ $(wasm-bindgen --version) == "wasm-bindgen $version" ]] && return
  from_crates "wasm-bindgen-$version" wasm-bindgen-cli --version "$version" --bin wasm-bindgen
}

need_node() {
  has node && has npm && (($(node -p 'parseInt(process.versions.node)') >= OLDEST_NODE)) && return
  from_conda node "nodejs>=$OLDEST_NODE" ||
    fail "Node.js $OLDEST_NODE or later is needed. Install it or micromamba, then try again."
}

need_node_modules() {
  need_node
  cmp -s package-lock.json node_modules/.installed-lock.json && return
  say "installing npm's packages"
  npm ci --no-audit --no-fund
  cp package-lock.json node_modules/.installed-lock.json
}

need_linters() {
  has shellcheck || from_conda shellcheck shellcheck || install_system shellcheck ShellCheck
  from_pypi "linters-$RUFF_VERSION-$CLANG_FORMAT_VERSION-$CPPLINT_VERSION-$MYPY_VERSION" \
    "ruff==$RUFF_VERSION" "clang-format==$CLANG_FORMAT_VERSION" "cpplint==$CPPLINT_VERSION" \
    "mypy==$MYPY_VERSION"
}

need_chromium() {
  node tests/support/find-browser.mjs chromium ||
    install_system chromium "Chromium or Chrome (or its path in \$CHROMIUM)"
}

need_firefox() {
  node tests/support/find-browser.mjs firefox ||
    install_system firefox-esr "Firefox (or its path in \$FIREFOX)"
}

need_webkit() {
  node tests/support/find-browser.mjs webkit ||
    install_system webkit2gtk-driver "WebKitGTK's WebKitWebDriver (or its path in \$WEBKIT)"
  has xvfb-run || install_system xvfb "xvfb-run"
  has xauth || install_system xauth "xauth"
}

# Puts the cached environment $1 on PATH, first making it from conda-forge's packages $2...
from_conda() {
  local prefix=$CACHE/$1 conda
  shift
  # The history is written last, so an interrupted install is done again.
  if [[ ! -s $prefix/conda-meta/history ]]; then
    conda=$(type -P micromamba mamba conda | head -n 1) || true
    [[ -n $conda ]] || return 1
    say "installing $* into $prefix"
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" ||
      return 1
  fi
  PATH=$prefix/bin:$PATH
}

# Puts the cached folder $1 on PATH, first filling it with `cargo install $2...`.
from_crates() {
  local root=$CACHE/$1
  shift
  if [[ ! -d $root/bin ]]; then
    say "compiling $1 into $root, which takes some minutes, once"
    cargo install --root "$root" "$@"
  fi
  PATH=$root/bin:$PATH
}

# Puts the cached virtual environment $1 on PATH, first filling it with PyPI's packages $2...
from_pypi() {
  local root=$CACHE/$1
  shift
  if [[ ! -e $root/complete ]]; then
    python3 -c 'import ensurepip' 2>/dev/null || install_system python3-venv "Python 3"
    say "installing $* into $root"
    python3 -m venv "$root"
    "$root/bin/pip" install --quiet --disable-pip-version-check "$@"
    touch "$root/complete"
  fi
  PATH=$root/bin:$PATH
}

# Installs Debian's package $1 where that is possible, and otherwise asks for $2.
install_system() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  has apt-get || fail "$2 is needed. Install it, then try again."
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  say "installing $1 with apt-get"
  if ! { "${as_root[@]}" apt-get update -qq && "${as_root[@]}" apt-get install -qq -y --no-install-recommends "$1"; }; then
    fail "$2 is needed. Install it, then try again."
  fi
}

has_wasm_target() {
  has cargo && has rustc && [[ -d $(rustc --print target-libdir --target "$WASM_TARGET" 2>/dev/null) ]]
}

has() { command -v "$1" >/dev/null; }

say() { echo "dev: $*" >&2; }

fail() {
  say "$@"
  exit 1
}
