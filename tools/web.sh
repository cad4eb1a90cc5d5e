# The browser's part of ./dev, which sources this file.
# shellcheck shell=bash disable=SC2154

# Emscripten takes 2 GB and minutes to compile its system libraries, so all checkouts share one.
enter_emscripten() {
    local name folder home=${XDG_CACHE_HOME:-$HOME/.cache}/widegrid-web
    for name in emscripten binaryen; do
        folder=$home/$name
        when_changed "$root/web/toolchain/$name.yml" "$folder/installed.yml" \
            install_packages "$folder" "$root/web/toolchain/$name.yml"
    done
    emscripten=$home/emscripten
    export EM_BINARYEN_ROOT=$home/binaryen EMSDK_PYTHON=$emscripten/bin/python3
}

# Builds the targets $2... for the way of waiting $1, which is jspi or asyncify.
compile_wasm() {
    local folder=$build/wasm-$1 jspi=OFF flags='-Oz -DNDEBUG'
    # The engine that most browsers get is made as small as can be. The other is built as users' programs are.
    if [[ $1 == jspi ]]; then
        jspi=ON
        flags+=' -flto -fno-rtti -DEMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0 -fassume-nothrow-exception-dtor -fno-threadsafe-statics'
    fi
    shift
    enter_emscripten
    [[ -f $folder/build.ninja ]] ||
        CMAKE_PREFIX_PATH=$emscripten "$emscripten/bin/emcmake" cmake -S "$root" -B "$folder" -G Ninja \
            --log-level=WARNING -DWIDEGRID_BUILD_WEB=ON -DWIDEGRID_JSPI=$jspi \
            -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_CXX_FLAGS_MINSIZEREL="$flags" >&2
    ninja -C "$folder" -j "$(cores)" "$@" >&2
}

# Gives build/web/package, the npm package, and build/web/site, the playground.
build_web() {
    compile_wasm jspi widegrid_engine
    compile_wasm asyncify widegrid_engine
    install_node_modules
    node web/build.mjs "$build"
    node web/playground/build.mjs "$build"
}

install_chromium() {
    [[ -n ${CHROMIUM:-}$(type -P chromium chromium-browser google-chrome) ]] && return
    install_debian_packages chromium fonts-dejavu-core
}

run_web_tests() {
    build_web
    compile_wasm asyncify consumer_heat
    install_chromium
    WIDEGRID_BUILD=$build node --test --test-concurrency="$(cores)" "${@:-tests/web/*.test.mjs}"
}

choose_web() {
    case ${1:-serve} in
        build) build_web ;;
        pack)
            build_web
            mkdir -p dist
            npm pack --loglevel=error --pack-destination dist "$build/web/package"
            ;;
        serve)
            build_web
            npx vite preview --outDir "$build/web/site" "${@:2}"
            ;;
        *) usage >&2; exit 2 ;;
    esac
}
