name: Build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  PLUGINVAL: https://github.com/Tracktion/pluginval/releases/download/v1.0.3
  # JUCE 7 builds a helper in a CMake run of its own, which takes the target from here.
  MACOSX_DEPLOYMENT_TARGET: "13.3"

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Install packages
        run: |
          source Tools/setup.sh
          install_packages Tools/Packages/cli.apt Tools/Packages/plugin.apt <(echo xvfb xauth)
      - name: Build
        run: |
          cmake -B build -G Ninja
          cmake --build build
      - name: Validate
        run: |
          curl --fail --location --output pluginval.zip "$PLUGINVAL/pluginval_Linux.zip"
          unzip pluginval.zip
          xvfb-run ./pluginval --strictness-level 10 --validate "$PWD/build/plugins/Lull.vst3"
      - name: Pack
        run: tar -C build -czf Lull-linux.tar.gz bin plugins
      - uses: actions/upload-artifact@v4
        with:
          name: Lull-linux
          path: Lull-linux.tar.gz

  macos:
    runs-on: macos-14
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Install libraries
        run: brew install libsndfile mpg123 libogg taglib
      # Homebrew's libraries are for one architecture, and only the command and the app need them.
      - name: Build the command and the app
        run: |
          cmake -B build-native
          cmake --build build-native --parallel 3 --target lull lull-app
      - name: Build the plugins for Apple silicon and Intel
        run: |
          cmake -B build -DCMAKE_OSX_ARCHITECTURES="arm64;x86_64"
          cmake --build build --parallel 3 --target lull_plugin_VST3 lull_plugin_AU
          for bundle in build/plugins/Lull.vst3 build/plugins/Lull.component; do
            lipo "$bundle/Contents/MacOS/Lull" -verify_arch arm64 x86_64
            codesign --force --sign - "$bundle"
          done
      - name: Validate
        run: |
          mkdir -p ~/Library/Audio/Plug-Ins/Components
          cp -R build/plugins/Lull.component ~/Library/Audio/Plug-Ins/Components
          # The registrar notices a new component only when it restarts.
          killall -9 AudioComponentRegistrar || true
          auval -strict -v aufx Dnsr Lull
          curl --fail --location --output pluginval.zip "$PLUGINVAL/pluginval_macOS.zip"
          unzip pluginval.zip
          for bundle in "$PWD/build/plugins/Lull.vst3" ~/Library/Audio/Plug-Ins/Components/Lull.component; do
            pluginval.app/Contents/MacOS/pluginval --strictness-level 10 --validate "$bundle"
          done
      - name: Pack
        run: tar -C build -czf Lull-macos.tar.gz plugins
      - uses: actions/upload-artifact@v4
        with:
          name: Lull-macos
          path: Lull-macos.tar.gz

  windows:
    runs-on: windows-2022
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Install libraries
        run: vcpkg install --triplet x64-windows-static-md libsndfile mpg123 libogg taglib
      - name: Build
        run: |
          cmake -B build -DCMAKE_TOOLCHAIN_FILE="$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake" \
            -DVCPKG_TARGET_TRIPLET=x64-windows-static-md
          cmake --build build --config Release --parallel
      - name: Validate
        run: |
          curl --fail --location --output pluginval.zip "$PLUGINVAL/pluginval_Windows.zip"
          7z x pluginval.zip
          ./pluginval.exe --strictness-level 10 --validate "$GITHUB_WORKSPACE/build/plugins/Lull.vst3"
      - uses: actions/upload-artifact@v4
        with:
          name: Lull-windows
          path: |
            build/bin
            build/plugins
