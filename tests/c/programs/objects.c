#include <stddef.h>
#include <stdio.h>

struct bits { char tag; int low : 3; unsigned : 0; unsigned long long wide : 40; _Bool flag : 1; };
struct __attribute__((packed)) tight { char c; int i; short s[2]; };
#pragma pack(push, 2)
struct halves { char c; long long l; };
#pragma pack(pop)
struct nested { int a[3]; union { float f; unsigned u; }; struct { char name[4]; const char *rest; } inner; };
struct flexible { int count; int items[]; };
struct empty {};

static struct nested table[] = {[1].a[1] = 5, 6, {1.0f}, "abc", "text" + 1, [0] = {.u = 7, .inner.name[1] = 'x'}};
static struct flexible grown = {2, {8, 9}};
static int sparse[100000] = {[3 ... 5] = 4, [99999] = 1};
static struct bits fixed = {'a', -3, 0x123456789A, 1};

static struct empty noisy(void) {
    puts("called");
    return (struct empty){};
}

int main(void) {
    printf("%zu %zu %zu\n", sizeof(struct tight), sizeof(struct halves), offsetof(struct tight, s[1]));
    printf("%zu %d %d %x %s %s %u\n", sizeof table / sizeof *table, table[1].a[1], table[1].a[2], table[1].u,
           table[1].inner.name, table[1].inner.rest, table[0].u);
    printf("%d %d %d\n", grown.items[1], sparse[4] + sparse[6], sparse[99999]);
    struct bits copy = fixed;
    int stored = copy.low += 7;
    printf("%d %d %llx %d\n", stored, copy.low < 0u, (unsigned long long)++copy.wide, copy.flag);
    struct empty nothing = noisy();
    (void)nothing;
    int rows = 3;
    int grid[rows][rows + 1];
    int (*last)[rows + 1] = grid + 2;
    (*last)[3] = 11;
    printf("%zu %d %d\n", sizeof grid / sizeof(int), grid[2][3], (int)(last - grid));
    printf("%s %d\n", _Generic(1.0f + 1, float: "float", default: "other"), -1 < 1u);
}
