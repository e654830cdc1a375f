#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

struct pair { double d; int i; };
struct floats { float a, b, c; };
struct big { long long words[9]; };

static struct floats total(int count, ...) {
    va_list list;
    va_start(list, count);
    struct floats sum = {0};
    while (count--) {
        struct pair pair = va_arg(list, struct pair);
        sum.a += pair.d + pair.i;
        sum.b += va_arg(list, struct floats).c;
        sum.c += va_arg(list, struct big).words[8];
    }
    va_end(list);
    return sum;
}

static void leave(int *value) { printf("leave %d\n", *value); }

static int interpret(const char *code) {
    static void *labels[] = {&&add, &&twice, &&end};
    int value = 0;
    goto *labels[*code++ - '0'];
add:
    value++;
    goto *labels[*code++ - '0'];
twice:
    value *= 2;
    goto *labels[*code++ - '0'];
end:
    return value;
}

static int duff(int count) {
    int turns = 0;
    switch (count % 3) {
        do {
        case 0: turns++;
        case 2: turns++;
        case 1: turns++;
        } while ((count -= 3) > 0);
    }
    return turns;
}

int main(void) {
    struct pair p = {0.5, 2};
    struct floats f = {1, 2, 3};
    struct big b = {{[8] = 7}};
    struct floats sum = total(3, p, f, b, p, f, b, p, f, b);
    printf("%g %g %g\n", sum.a, sum.b, sum.c);
    for (int i = 0; i < 3; i++) {
        __attribute__((cleanup(leave))) int held = i;
        if (i == 0) continue;
        goto out;
    }
out:
    printf("%d %d %d\n", interpret("00112"), duff(8), ({ int x = 0; x ?: 9; }));
    _Atomic int counter = 5;
    counter *= 3;
    int expected = 15;
    int swapped = atomic_compare_exchange_strong(&counter, &expected, 1);
    printf("%d %d\n", swapped, atomic_fetch_add(&counter, 2));
    unsigned char narrow;
    int overflows = __builtin_add_overflow(200, 100, &narrow);
    printf("%d %d %d\n", overflows, narrow, __builtin_popcount(counter));
}
