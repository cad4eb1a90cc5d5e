#!/usr/bin/env bash
# Copies programs, and the libraries that they load from an environment, to a folder that can be moved.
# glibc, MPI, the Vulkan loader and the drivers are left to the machine that runs it.
#
# usage: bundle.sh PROGRAMS ENVIRONMENT DESTINATION
set -euo pipefail

programs=$1 prefix=$(realpath "$2") destination=$3
mkdir -p "$destination/bin" "$destination/lib"

place() {
    local target=$2/${1##*/}
    "$(c++ -print-prog-name=strip)" --strip-unneeded -o "$target" "$1"
    # shellcheck disable=SC2016  # The dynamic linker expands $ORIGIN.
    patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$target"
}

for program in "$programs"/*; do
    if [[ $program == *.so ]]; then place "$program" "$destination/lib"; else place "$program" "$destination/bin"; fi
done
ldd "$programs"/widegrid "$programs"/test_* | sed -n 's/.* => \(.*\) (0x.*/\1/p' | sort -u | while read -r library; do
    if [[ $(realpath "$library") == "$prefix"/* ]]; then
        place "$library" "$destination/lib"
    fi
done
du -sh "$destination"
