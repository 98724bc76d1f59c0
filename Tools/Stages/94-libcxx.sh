# shellcheck shell=bash
# The unit tests on libc++, but for those that link TagLib, which Debian builds for libstdc++.
install_packages Tools/Packages/ByName/libcxx.apt
configure build-libcxx -DLULL_PLUGINS=OFF -DLULL_CLI=OFF -DCMAKE_CXX_FLAGS=-stdlib=libc++ \
    "-DCMAKE_C_COMPILER=$(llvm_tool clang)" "-DCMAKE_CXX_COMPILER=$(llvm_tool clang++)"
compile build-libcxx
ctest --test-dir build-libcxx --output-on-failure --no-tests=error --parallel "$JOBS"
