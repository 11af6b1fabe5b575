#!/usr/bin/env bash
# Gradescope runs this once, as root and with a network. It installs or builds gpulab, and tries the labs' own solutions.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder} prefix=${AUTOGRADER_PREFIX:-/opt/gpulab}
umask 022
cd "$root/source"

install_package() {
  if ! command -v curl >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends curl ca-certificates >/dev/null
  fi
  bash .gpulab/install-gpulab "$(<package.txt)" "$prefix"
  # Submissions run as other users, who cannot reach root's cache.
  "$prefix/lib/gpulab/sim/compile" precompile
}

build_from_source() {
  local packages newest_gcc judges
  mkdir -p borrowed
  tar -xmf source.tar --no-same-owner --no-same-permissions -C gpulab
  tar -xmf tomlplusplus.tar --no-same-owner --no-same-permissions -C borrowed

  # Ubuntu 22.04 has no toml++, and Gradescope has no user namespaces for bubblewrap.
  mapfile -t packages < <(bash gpulab/dev packages | grep -vxE 'libtomlplusplus-dev|bubblewrap')
  bash gpulab/dev install "${packages[@]}"
  # clang uses libstdc++ from the newest GCC folder that it finds, even if that version's headers are not installed.
  newest_gcc=$(basename -a /usr/lib/gcc/"$(uname -m)"-linux-gnu/* | sort -n | tail -1)
  bash gpulab/dev install "libstdc++-$newest_gcc-dev"

  mapfile -t judges <judges.txt
  # One clang at a time fits in Gradescope's 768 MB. GCC needs more than that for the largest files.
  cmake -S gpulab -B "$prefix" -G Ninja -DCMAKE_CXX_COMPILER=clang++ -DGPULAB_BACKENDS=sim -DGPULAB_BUILD_TESTS=OFF \
    -DGPULAB_TOML_HEADERS="$PWD/borrowed"
  cmake --build "$prefix" --parallel 1 --target gpulab gpulab_judge sim-worker sim-probe "${judges[@]}"
  # Submissions run as other users, who get the headers and the libraries, and nothing else of the build.
  find "$prefix" "$prefix/lib" -mindepth 1 -maxdepth 1 ! -name include ! -name lib ! -name gpulab -exec chmod o-rwx {} +
}

if [[ -f package.txt ]]; then install_package; else build_from_source; fi

# A container image may round file times to whole seconds. Our cache keys include this time, so round it now.
touch -c -d "@$(date +%s)" "$prefix/lib/gpulab/libgpulab_judge.so"
chmod o-rwx "$root" "$prefix"/{lib,share}/gpulab/labs

bash run_autograder --prepare
