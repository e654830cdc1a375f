#ifndef __SYS_TYPES_H
#define __SYS_TYPES_H

#define __need_size_t
#include <stddef.h>

typedef __PTRDIFF_TYPE__ ssize_t;
#ifdef __wasi__
typedef long long off_t;
#else
typedef long off_t;
#endif

#endif
