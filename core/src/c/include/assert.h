/* Each inclusion looks at NDEBUG anew. */
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#elif defined __APPLE__
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_rtn(__func__, __FILE__, __LINE__, #__VA_ARGS__))
_Noreturn void __assert_rtn(const char *, const char *, int, const char *);
#elif defined _WIN32
#define assert(...) ((__VA_ARGS__) ? (void)0 : _assert(#__VA_ARGS__, __FILE__, __LINE__))
void _assert(const char *, const char *, unsigned);
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif

#if __STDC_VERSION__ < 202311L
#define static_assert _Static_assert
#endif

_Noreturn void __assert_fail(const char *, const char *, unsigned, const char *);
