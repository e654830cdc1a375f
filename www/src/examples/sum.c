// Point at an expression to follow it to the bits.
// Edit it, and it recompiles as you type.
#include <stdio.h>

int sum(const short *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++)
        total += items[i];
    return total;
}

int main(void) {
    short items[] = {20, 21, 1};
    printf("sum %d\n", sum(items, 3));
}
