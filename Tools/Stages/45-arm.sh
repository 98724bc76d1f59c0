# shellcheck shell=bash
# The NEON kernels, on an emulated CPU with the dot product and on one without.
configure build-arm -DLULL_PLUGINS=OFF -DLULL_CLI=OFF -DCMAKE_TOOLCHAIN_FILE="$PWD/Tools/CMake/Aarch64.cmake"
compile build-arm kernel_tests
for pair in neoverse-n1:neon-dot-int8 cortex-a72:neon; do
    LULL_EXPECTED_KERNEL=${pair#*:} qemu-aarch64 -cpu "${pair%:*}" -L /usr/aarch64-linux-gnu \
        build-arm/tests/kernel_tests '~[long]'
done
