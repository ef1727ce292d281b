# Sourced by the other scripts: puts the tools of environment.yml on PATH, creating them on first
# use, and defines `build`. Set-up chatter goes to stderr, so that stdout carries only results.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
toolchain=$root/.toolchain

package_manager() {
  local name
  for name in micromamba mamba conda "$toolchain/bin/micromamba"; do
    command -v "$name" && return
  done
  echo "Installing micromamba into $toolchain/bin" >&2
  curl -fsSL https://micro.mamba.pm/install.sh |
    BIN_FOLDER=$toolchain/bin INIT_YES=no CONDA_FORGE_YES=no bash >&2
  echo "$toolchain/bin/micromamba"
}

# create_environment FILE PREFIX: does nothing while PREFIX was made from FILE as it stands.
create_environment() {
  local file=$1 prefix=$2 manager
  cmp -s "$file" "$prefix/made-from.yml" && return
  echo "Creating the environment of ${file#"$root"/} in $prefix" >&2
  manager=$(package_manager)
  rm -rf "$prefix"
  "$manager" env create --yes --quiet --prefix "$prefix" --file "$file" >&2
  cp "$file" "$prefix/made-from.yml"
}

# build TARGET...: configures build/ once, then brings the targets up to date.
build() {
  if [[ ! $root/build/build.ninja -nt $environment/made-from.yml ]]; then
    echo "Configuring and building; the first time takes a few minutes" >&2
    cmake --fresh -S "$root" --preset toolchain --log-level=WARNING >&2
  fi
  local quiet=(--quiet)
  [[ -t 2 && ! -x $root/build/bin/cityties ]] && quiet=()
  ninja -C "$root/build" -j "$(nproc)" "${quiet[@]}" "$@" >&2
}

# Two scripts started together must not set up or build over each other.
mkdir -p "$toolchain"
exec {setup_lock}>"$toolchain/lock"
flock "$setup_lock"
end_setup() { exec {setup_lock}>&-; }

environment=$toolchain/env
create_environment "$root/environment.yml" "$environment"
export PATH=$environment/bin:$PATH
export CCACHE_DIR=${CCACHE_DIR:-$toolchain/ccache}

# For builds that do not go through the CMake preset.
use_compilers() {
  export CXX=$environment/bin/x86_64-conda-linux-gnu-g++ CUDACXX=$environment/bin/nvcc
  export CUDAHOSTCXX=$CXX CMAKE_PREFIX_PATH=$environment
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache
  export CMAKE_BUILD_PARALLEL_LEVEL=$(nproc)
}
