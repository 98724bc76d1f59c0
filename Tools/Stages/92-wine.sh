# shellcheck shell=bash
# Runs the Windows builds of the C library, its example and the tests under Wine.
source Tools/elsewhere.sh
install_packages Tools/Packages/ByName/wine.apt
windows=build-x86_64-windows-gnu
programs=(base_tests kernel_tests stream_tests library_tests)

configure_zig x86_64-windows-gnu
compile $windows lull_shared "${programs[@]}"
configure build -DLULL_PLUGINS=ON
compile build lull_shared

export WINEPREFIX=$PWD/$windows/wine WINEPATH=$PWD/$windows/bin WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
export LC_ALL=C.UTF-8 DISPLAY=none
for program in "${programs[@]}"; do
    wine "$windows/tests/$program.exe" '~[long]'
done

# In float, as rounding to 8 bits would magnify the differences between the two maths libraries.
example=$windows/denoise
sed s/LULL_PRECISION_AUTO/LULL_PRECISION_FLOAT/ Source/Library/Example/denoise.c >$example.c
build-zig/x86_64-windows-gnu/cc -I Source/Library/include $example.c $windows/lib/liblull.dll.a -o $example.exe
cc -I Source/Library/include $example.c build/lib/liblull.so -Wl,-rpath,"$PWD/build/lib" -o $example
sox Resources/sample.wav $example-input.f32
wine $example.exe <$example-input.f32 >$example-windows.f32
$example <$example-input.f32 >$example-linux.f32
python - $example-{windows,linux}.f32 <<'END'
import sys

import numpy as np

from Tests.Support.measures import snr_db

windows, linux = (np.fromfile(name, np.float32) for name in sys.argv[1:])
match = snr_db(windows, linux)
print(f"The example's {len(linux)} samples match Linux's to {match:.0f} dB")
sys.exit(not match >= 80)
END
