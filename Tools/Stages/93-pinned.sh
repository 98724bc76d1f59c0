# shellcheck shell=bash
# Builds the command against the pinned releases of the header libraries, where they differ from Debian's.
source Tools/elsewhere.sh
install_pinned
configure build-pinned/build -DLULL_PLUGINS=OFF -DCMAKE_PREFIX_PATH="$PINNED"
for package in xsimd nlohmann_json; do
    grep "^${package}_DIR:PATH=$PINNED" build-pinned/build/CMakeCache.txt
done
compile build-pinned/build lull kernel_tests
build-pinned/build/tests/kernel_tests
build-pinned/build/bin/lull Resources/sample.wav -o build-pinned/sample-clean.wav --overwrite
