#pragma once

/// Marks a function that may run on the audio thread. RealtimeSanitizer stops the program if such a function
/// allocates, locks or makes a system call. It goes after `noexcept`.
#if defined(__has_feature)
#if __has_feature(realtime_sanitizer)
#define LULL_REALTIME [[clang::nonblocking]]
#endif
#endif
#ifndef LULL_REALTIME
#define LULL_REALTIME
#endif
