// Every function of the sub-group extensions, against a loop over the lanes that OpenCL's definition names.
// A check that fails leaves its line in `failed`, with the size of its type above that.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define EXPECT(condition) if (!(condition)) *failed = __LINE__ + 1000 * sizeof(x)
#define ACTIVE(lane) (active >> (lane) & 1)
#define SETUP                                                                       \
  uint own = get_sub_group_local_id(), lanes = get_sub_group_size();                \
  uint most = get_max_sub_group_size();                                             \
  global const ulong *words = all_words + get_global_id(0) - own;                   \
  ulong active = *mask & ~0ul >> (64 - lanes);                                      \
  if (!ACTIVE(own)) return
#define KERNEL(name) kernel void name(global const ulong *all_words, global const ulong *mask, global uint *failed)

// Sums and products of these are exact in any order.
constant float FLOATS[8] = {1, -1, 2, 0.5f, -1, 1, 1, -1};
#define INTEGER(T, lane) (T)(words[lane] | 1)
#define FLOAT(T, lane) (T)FLOATS[words[lane] % 8]

#define ADD(a, b) (a) + (b)
#define MUL(a, b) (a) * (b)
#define AND(a, b) (a) & (b)
#define OR(a, b) (a) | (b)
#define XOR(a, b) (a) ^ (b)
#define BOTH(a, b) (a) && (b)
#define EITHER(a, b) (a) || (b)
#define DIFFER(a, b) !(a) != !(b)

// `Wide` is the type to compute in, in which integers wrap.
#define FOLDS(T, Wide, VALUE, name, APPLY, identity)                                \
  {                                                                                 \
    T whole = identity, before = identity, cluster = identity;                      \
    for (uint lane = 0; lane < lanes; lane++) {                                     \
      if (!ACTIVE(lane)) continue;                                                  \
      Wide value = VALUE(T, lane);                                                  \
      whole = APPLY((Wide)whole, value);                                            \
      if (lane < own) before = whole;                                               \
      if (lane / size == own / size) cluster = APPLY((Wide)cluster, value);         \
    }                                                                               \
    EXPECT(sub_group_non_uniform_reduce_##name(x) == whole);                        \
    EXPECT(sub_group_non_uniform_scan_exclusive_##name(x) == before);               \
    EXPECT(sub_group_non_uniform_scan_inclusive_##name(x) == (T)(APPLY((Wide)before, (Wide)x))); \
    EXPECT(sub_group_clustered_reduce_##name(x, size) == cluster);                  \
  }

#define EXCHANGES(T, VALUE)                                                         \
  uint first = ctz(active), last = 63 - clz(active), other = words[own] % lanes;    \
  EXPECT(sub_group_broadcast_first(x) == VALUE(T, first));                          \
  EXPECT(sub_group_non_uniform_broadcast(x, last) == VALUE(T, last));               \
  EXPECT(sub_group_broadcast((T##3)(0, 1, x), last).z == VALUE(T, last));           \
  EXPECT(sub_group_non_uniform_all_equal(VALUE(T, 0)));                             \
  EXPECT(sub_group_non_uniform_all_equal((T)(own == last)) == (first == last));     \
  T got[] = {sub_group_shuffle(x, other),     sub_group_shuffle_xor(x, 33),         \
             sub_group_shuffle_up(x, 3),      sub_group_shuffle_down(x, 31),        \
             sub_group_rotate(x, -5),         sub_group_clustered_rotate(x, 3, size)}; \
  uint from[] = {other,    own ^ 33,                own - 3,                        \
                 own + 31, (own + most - 5) % most, own / size * size + (own + 3) % size}; \
  for (int i = 0; i < 6; i++)                                                       \
    if (from[i] < lanes && ACTIVE(from[i])) EXPECT(got[i] == VALUE(T, from[i]))

#define OF_NUMBER(T, Wide, VALUE, least, greatest)                                  \
  SETUP;                                                                            \
  uint size = min(1u << mask[1], 1u << (31 - clz(most)));                           \
  T x = VALUE(T, own);                                                              \
  FOLDS(T, Wide, VALUE, add, ADD, 0)                                                \
  FOLDS(T, Wide, VALUE, mul, MUL, 1)                                                \
  FOLDS(T, T, VALUE, min, min, greatest)                                            \
  FOLDS(T, T, VALUE, max, max, least)                                               \
  EXCHANGES(T, VALUE)

#define OF_INTEGER(T, least, greatest)                                              \
  KERNEL(of_##T) {                                                                  \
    OF_NUMBER(T, ulong, INTEGER, least, greatest);                                  \
    FOLDS(T, T, INTEGER, and, AND, -1)                                              \
    FOLDS(T, T, INTEGER, or, OR, 0)                                                 \
    FOLDS(T, T, INTEGER, xor, XOR, 0)                                               \
  }
#define OF_FLOAT(T) KERNEL(of_##T) { OF_NUMBER(T, T, FLOAT, -INFINITY, INFINITY); }

OF_INTEGER(char, CHAR_MIN, CHAR_MAX)
OF_INTEGER(ushort, 0, USHRT_MAX)
OF_INTEGER(long, LONG_MIN, LONG_MAX)
OF_FLOAT(half)
#ifdef EVERY_TYPE
OF_INTEGER(uchar, 0, UCHAR_MAX)
OF_INTEGER(short, SHRT_MIN, SHRT_MAX)
OF_INTEGER(int, INT_MIN, INT_MAX)
OF_INTEGER(uint, 0, UINT_MAX)
OF_INTEGER(ulong, 0, ULONG_MAX)
OF_FLOAT(float)
OF_FLOAT(double)
#endif

#define PREDICATE(T, lane) (int)(words[lane] & 6)
#define IS(ballot, bits) all((ballot) == (uint4)(as_uint2((ulong)(bits)), 0, 0))

KERNEL(of_predicates) {
  SETUP;
  uint size = min(1u << mask[1], 1u << (31 - clz(most)));
  int x = PREDICATE(int, own);
  FOLDS(int, int, PREDICATE, logical_and, BOTH, 1)
  FOLDS(int, int, PREDICATE, logical_or, EITHER, 0)
  FOLDS(int, int, PREDICATE, logical_xor, DIFFER, 0)

  ulong holds = 0, here = 1ul << own, whole = ~0ul >> (64 - most);
  for (uint lane = 0; lane < lanes; lane++) holds |= (ulong)(ACTIVE(lane) && PREDICATE(int, lane)) << lane;
  EXPECT(sub_group_elect() == (own == ctz(active)));
  EXPECT(sub_group_non_uniform_any(x) == (holds != 0));
  EXPECT(sub_group_non_uniform_all(x) == (holds == active));
  EXPECT(IS(sub_group_ballot(x), holds));
  EXPECT(IS(get_sub_group_eq_mask(), here));
  EXPECT(IS(get_sub_group_lt_mask(), here - 1));
  EXPECT(IS(get_sub_group_le_mask(), here | (here - 1)));
  EXPECT(IS(get_sub_group_gt_mask(), whole & ~(here | (here - 1))));
  EXPECT(IS(get_sub_group_ge_mask(), whole & ~(here - 1)));

  ulong bits = words[0] | 16;
  uint4 ballot = (uint4)(as_uint2(bits), -1, -1);
  EXPECT(sub_group_inverse_ballot(ballot) == (bits >> own & 1));
  EXPECT(sub_group_ballot_bit_extract(ballot, own / 2) == (bits >> own / 2 & 1));
  EXPECT(sub_group_ballot_bit_count(ballot) == popcount(bits & whole));
  EXPECT(sub_group_ballot_exclusive_scan(ballot) == popcount(bits & (here - 1)));
  EXPECT(sub_group_ballot_inclusive_scan(ballot) == popcount(bits & (here | (here - 1))));
  EXPECT(sub_group_ballot_find_lsb(ballot) == ctz(bits));
  EXPECT(sub_group_ballot_find_msb(ballot) == 63 - clz(bits & whole));
}
