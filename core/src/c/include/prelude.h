/* Read before every input, after the macros that describe the platform. */
#define __lowerdeck__ 1
#define __STDC__ 1
#define __STDC_HOSTED__ 1
#define __STDC_UTF_16__ 1
#define __STDC_UTF_32__ 1
#define __STDC_NO_COMPLEX__ 1
#define __GNUC__ 4
#define __GNUC_MINOR__ 3
#define __GNUC_PATCHLEVEL__ 0
#define __VERSION__ "lowerdeck"
#define __NO_INLINE__ 1
#define __USER_LABEL_PREFIX__
#define __CHAR_BIT__ 8
#define __FLT_RADIX__ 2
#define __FLT_EVAL_METHOD__ 0
#define __FINITE_MATH_ONLY__ 0
#define __DECIMAL_DIG__ __LDBL_DECIMAL_DIG__
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __LITTLE_ENDIAN__ 1
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5

/* The same input always gives the same output, so there is no clock. */
#define __DATE__ "Jan  1 1970"
#define __TIME__ "00:00:00"

/* The builtins that others can express. The masks are those of `llvm.is.fpclass`. */
#define __builtin_isnan(x) __builtin_isfpclass(x, 0x003)
#define __builtin_isinf(x) __builtin_isfpclass(x, 0x204)
#define __builtin_isinff __builtin_isinf
#define __builtin_isinfl __builtin_isinf
#define __builtin_isfinite(x) __builtin_isfpclass(x, 0x1F8)
#define __builtin_isnormal(x) __builtin_isfpclass(x, 0x108)
#define __builtin_isgreater(x, y) ((x) > (y))
#define __builtin_isgreaterequal(x, y) ((x) >= (y))
#define __builtin_isless(x, y) ((x) < (y))
#define __builtin_islessequal(x, y) ((x) <= (y))
#define __builtin_isunordered(x, y) (__builtin_isnan(x) | __builtin_isnan(y))
#define __builtin_islessgreater(x, y) ({ __auto_type __a = (x); __auto_type __b = (y); __a < __b || __a > __b; })
#define __builtin_isinf_sign(x) ({ __auto_type __a = (x); __builtin_isinf(__a) ? (__a < 0 ? -1 : 1) : 0; })
#define __builtin_fpclassify(nan, infinite, normal, subnormal, zero, x) ({ __auto_type __a = (x); \
    __a != __a ? (nan) : __builtin_isinf(__a) ? (infinite) : __builtin_isnormal(__a) ? (normal) \
    : __a ? (subnormal) : (zero); })
#define __builtin_ffs(x) __builtin_ffsll((unsigned)(x))
#define __builtin_ffsl(x) __builtin_ffsll((unsigned long)(x))
#define __builtin_ffsll(x) ({ __auto_type __a = (unsigned long long)(x); __a ? __builtin_ctzll(__a) + 1 : 0; })
#define __builtin_clrsb(x) (__builtin_clrsbll((int)(x)) - 32)
#define __builtin_clrsbl(x) (__builtin_clrsbll((long)(x)) - 64 + __LONG_WIDTH__)
#define __builtin_clrsbll(x) ({ __auto_type __a = (long long)(x); __builtin_clzll((__a ^ __a >> 63) * 2ULL + 1); })
#define __builtin_parity(x) (__builtin_popcount(x) & 1)
#define __builtin_parityl(x) (__builtin_popcountl(x) & 1)
#define __builtin_parityll(x) (__builtin_popcountll(x) & 1)
#define __builtin_sadd_overflow(x, y, r) __builtin_add_overflow((int)(x), (int)(y), r)
#define __builtin_saddl_overflow(x, y, r) __builtin_add_overflow((long)(x), (long)(y), r)
#define __builtin_saddll_overflow(x, y, r) __builtin_add_overflow((long long)(x), (long long)(y), r)
#define __builtin_ssub_overflow(x, y, r) __builtin_sub_overflow((int)(x), (int)(y), r)
#define __builtin_ssubl_overflow(x, y, r) __builtin_sub_overflow((long)(x), (long)(y), r)
#define __builtin_ssubll_overflow(x, y, r) __builtin_sub_overflow((long long)(x), (long long)(y), r)
#define __builtin_smul_overflow(x, y, r) __builtin_mul_overflow((int)(x), (int)(y), r)
#define __builtin_smull_overflow(x, y, r) __builtin_mul_overflow((long)(x), (long)(y), r)
#define __builtin_smulll_overflow(x, y, r) __builtin_mul_overflow((long long)(x), (long long)(y), r)
#define __builtin_uadd_overflow(x, y, r) __builtin_add_overflow((unsigned int)(x), (unsigned int)(y), r)
#define __builtin_uaddl_overflow(x, y, r) __builtin_add_overflow((unsigned long)(x), (unsigned long)(y), r)
#define __builtin_uaddll_overflow(x, y, r) __builtin_add_overflow((unsigned long long)(x), (unsigned long long)(y), r)
#define __builtin_usub_overflow(x, y, r) __builtin_sub_overflow((unsigned int)(x), (unsigned int)(y), r)
#define __builtin_usubl_overflow(x, y, r) __builtin_sub_overflow((unsigned long)(x), (unsigned long)(y), r)
#define __builtin_usubll_overflow(x, y, r) __builtin_sub_overflow((unsigned long long)(x), (unsigned long long)(y), r)
#define __builtin_umul_overflow(x, y, r) __builtin_mul_overflow((unsigned int)(x), (unsigned int)(y), r)
#define __builtin_umull_overflow(x, y, r) __builtin_mul_overflow((unsigned long)(x), (unsigned long)(y), r)
#define __builtin_umulll_overflow(x, y, r) __builtin_mul_overflow((unsigned long long)(x), (unsigned long long)(y), r)
#define __atomic_load(object, out, order) ((void)(*(out) = __atomic_load_n(object, order)))
#define __atomic_store(object, in, order) __atomic_store_n(object, *(in), order)
#define __atomic_exchange(object, in, out, order) ((void)(*(out) = __atomic_exchange_n(object, *(in), order)))
#define __atomic_compare_exchange(object, expected, in, ...) \
    __atomic_compare_exchange_n(object, expected, *(in), __VA_ARGS__)
#define __atomic_test_and_set(object, order) (__atomic_exchange_n((volatile char *)(object), 1, order) != 0)
#define __atomic_clear(object, order) __atomic_store_n((volatile char *)(object), 0, order)
