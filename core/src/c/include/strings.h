#ifndef __STRINGS_H
#define __STRINGS_H

#define __need_size_t
#include <stddef.h>

int strcasecmp(const char *, const char *);
int strncasecmp(const char *, const char *, size_t);
int bcmp(const void *, const void *, size_t);
void bzero(void *, size_t);

#endif
