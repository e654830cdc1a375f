#ifndef __ALLOCA_H
#define __ALLOCA_H

#define __need_size_t
#include <stddef.h>

void *alloca(size_t);

#endif
