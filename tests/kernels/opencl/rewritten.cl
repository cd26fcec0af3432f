// LLVM would turn the second call of each pair into the first one's builtin, which has lost its constant argument by then.
// Under fast math it would also take the powers of zero through a logarithm.
#define PAIRS(T, N, first)                                                     \
    kernel void pairs_##T(global double *out, int four) {                      \
        const T x = (T)(four), y = (T)(four - 2.5f);                           \
        T cosine;                                                              \
        const T results[] = {                                                  \
            x * sqrt((T)3),          pow(x, (T)0.5f),                          \
            x * rsqrt((T)7),         powr(x, (T)-0.5f),                        \
            x * cbrt((T)5),          rootn(x, (N)3),                           \
            sincos((T)0.25f, &cosine) + cosine, sin(x) + cos(x),               \
            pown((T)1.5f, (N)four),  pow(y, (T)(four)),                        \
            powr((T)3, x),           pow(fabs(x), y),                          \
            exp2((T)1.25f) + log2((T)3), pown(y, (N)(four + 13)),              \
            pow(y, (T)-11),          powr(y, (T)13),                           \
            pown((T)0, (N)four) + 2, pown(x - 4, (N)(four - 4)),               \
            pown(y, (N)0),           pown(-y, (N)-3),                          \
        };                                                                     \
        for (int i = 0; i < 20; i++)                                           \
            out[i] = results[i] first;                                         \
    }

PAIRS(float, int, )
PAIRS(double, int, )
PAIRS(float2, int2, .x)
PAIRS(double2, int2, .x)
