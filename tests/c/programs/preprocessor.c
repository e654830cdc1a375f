#include <stdio.h>
#define TEXT(...) #__VA_ARGS__
#define SHOW(...) puts(TEXT(__VA_ARGS__))
#define JOIN(a, b) a##b
#define self (self + other)
#define other (2 * self)
#define apply(f) f(1)
#define twice(x) x x
#define LOG(format, ...) log(format, ##__VA_ARGS__)
#define LIST(first, ...) {first __VA_OPT__(, ) __VA_ARGS__}
#define LO\
NG 1\
2

int main(void) {
    SHOW(self);
    SHOW(apply(twice) apply(apply));
    SHOW(JOIN(, ) JOIN(a, ) JOIN(, b) JOIN(1, 2) JOIN(<, <=));
    SHOW(LOG("a") LOG("b", 1, 2));
    SHOW(LIST(1) LIST(1, 2, 3));
    SHOW("quote\n" '\\' LONG __LINE__);
#if -1 > 0u && (0 && 1 / 0) == 0 && defined LONG && !defined(SHORT) && __has_include(<stdio.h>) && 'a' == 97
    puts("taken");
#elif 1 / 0
#error don't
#endif
#line 100 "other.c"
    printf("%s:%d\n", __FILE__, __LINE__);
}
