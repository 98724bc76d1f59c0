name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  MACOSX_DEPLOYMENT_TARGET: "13.3"

defaults:
  run:
    shell: bash

jobs:
  packages:
    strategy:
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-14, windows-2022]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the version
        run: grep --fixed-strings "project(Lull VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - name: Configure on Linux
        if: runner.os == 'Linux'
        run: |
          source Tools/setup.sh
          install_packages Tools/Packages/cli.apt Tools/Packages/plugin.apt <(echo dpkg-dev file)
          cmake -B build -G Ninja
      # vcpkg's libraries are static, so the archives need nothing else installed.
      - name: Configure on macOS and Windows
        if: runner.os != 'Linux'
        env:
          TRIPLET: ${{ runner.os == 'macOS' && 'arm64-osx' || 'x64-windows-static-md' }}
        run: |
          git clone --depth 1 --branch 2025.06.13 https://github.com/microsoft/vcpkg.git "$RUNNER_TEMP/vcpkg"
          "$RUNNER_TEMP/vcpkg/bootstrap-vcpkg.sh" -disableMetrics
          "$RUNNER_TEMP/vcpkg/vcpkg" install --triplet "$TRIPLET" libsndfile mpg123 libogg taglib
          cmake -B build -DCMAKE_TOOLCHAIN_FILE="$RUNNER_TEMP/vcpkg/scripts/buildsystems/vcpkg.cmake" \
            -DVCPKG_TARGET_TRIPLET="$TRIPLET" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
      - name: Build, try and pack
        run: |
          cmake --build build --config Release --parallel 3
          build/bin/lull Resources/sample.wav -o build/sample-clean.wav
          cpack --config build/CPackConfig.cmake -C Release -B packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.system }}
          path: packages/lull*.*

  wheels:
    strategy:
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-14, windows-2022]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      # The package loads the C library through ctypes, so one wheel serves every Python.
      - uses: pypa/cibuildwheel@v3.1.4
        env:
          CIBW_BUILD: cp312-manylinux_* cp312-macosx_* cp312-win_amd64
          CIBW_ARCHS_MACOS: universal2
          CIBW_TEST_COMMAND: python -c "import lull, numpy; assert lull.denoise(numpy.ones(999), 48000).shape == (999,)"
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.system }}
          path: wheelhouse/*.whl

  publish:
    needs: [packages, wheels]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: files
          merge-multiple: true
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" files/* --repo "$GITHUB_REPOSITORY" --generate-notes
