/* C libraries ask for single names with macros such as `__need_size_t`, so this may be read many times. */
#if !defined __need_size_t && !defined __need_ptrdiff_t && !defined __need_wchar_t && !defined __need_wint_t \
    && !defined __need_NULL && !defined __STDDEF_H
#define __STDDEF_H
#define __need_ptrdiff_t
#define __need_wchar_t
#define offsetof(type, member) __builtin_offsetof(type, member)
typedef struct { long long __integer; long double __floating; } max_align_t;
#if __STDC_VERSION__ >= 202311L
typedef typeof(nullptr) nullptr_t;
#define unreachable() __builtin_unreachable()
#endif
#endif

typedef __SIZE_TYPE__ size_t;
#undef NULL
#define NULL ((void *)0)
#ifdef __need_ptrdiff_t
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#endif
#ifdef __need_wchar_t
typedef __WCHAR_TYPE__ wchar_t;
#endif
#ifdef __need_wint_t
typedef __WINT_TYPE__ wint_t;
#endif

#undef __need_size_t
#undef __need_ptrdiff_t
#undef __need_wchar_t
#undef __need_wint_t
#undef __need_NULL
