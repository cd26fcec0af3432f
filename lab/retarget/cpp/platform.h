// All that differs between the two places where this code runs: the host, and an NVIDIA GPU.
#pragma once

using u32 = unsigned;
using i32 = int;
using u64 = unsigned long;
using i64 = long;
using u128 = unsigned __int128;
using i128 = __int128;

#define INLINE [[gnu::always_inline]] inline
#define OUT_OF_LINE [[gnu::noinline, clang::internal_linkage]] inline

#ifdef __NVPTX__
#define KERNEL extern "C" [[clang::nvptx_kernel]]
// The symbol of a function of C's math library.
#define LIBM(name) "__nv_" #name

INLINE u32 thread() { return __nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x(); }
INLINE u32 threads() { return __nvvm_read_ptx_sreg_nctaid_x() * __nvvm_read_ptx_sreg_ntid_x(); }
#else
#define KERNEL extern "C"
#define LIBM(name) #name

INLINE u32 thread() { return 0; }
INLINE u32 threads() { return 1; }
#endif

template <class To, class From> INLINE constexpr To as(From x) { return __builtin_bit_cast(To, x); }
template <class T> INLINE constexpr T least(T a, T b) { return b < a ? b : a; }
template <class T> INLINE constexpr T greatest(T a, T b) { return b > a ? b : a; }
// NaN stays.
template <class T> INLINE constexpr T clamp(T x, T low, T high) { return least(greatest(x, low), high); }

// SplitMix64's finaliser (Steele, Lea and Flood 2014).
INLINE u64 mix(u64 z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

// Random words that depend on nothing but a seed.
struct Random {
    u64 state;

    explicit Random(u64 seed) : state(mix(seed)) {}
    INLINE u64 next() { return mix(state += 0x9e3779b97f4a7c15); }
    INLINE u32 below(u32 limit) { return u32((next() >> 32) * limit >> 32); }
};
