#ifndef __ERRNO_H
#define __ERRNO_H

#ifdef __wasi__
extern _Thread_local int errno;
#define errno errno
#define EACCES 2
#define EAGAIN 6
#define EBADF 8
#define EDOM 18
#define EEXIST 20
#define EILSEQ 25
#define EINTR 27
#define EINVAL 28
#define EIO 29
#define EMFILE 33
#define ENOENT 44
#define ENOMEM 48
#define ENOSPC 51
#define ENOSYS 52
#define EOVERFLOW 61
#define EPERM 63
#define ERANGE 68
#define ESPIPE 70
#else
#if defined __APPLE__
int *__errno_location(void) __asm__("__error");
#elif defined _WIN32
int *__errno_location(void) __asm__("_errno");
#else
int *__errno_location(void);
#endif
#define errno (*__errno_location())
#define EACCES 13
#define EAGAIN 11
#define EBADF 9
#define EDOM 33
#define EEXIST 17
#define EILSEQ 84
#define EINTR 4
#define EINVAL 22
#define EIO 5
#define EMFILE 24
#define ENOENT 2
#define ENOMEM 12
#define ENOSPC 28
#define ENOSYS 38
#define EOVERFLOW 75
#define EPERM 1
#define ERANGE 34
#define ESPIPE 29
#endif

#endif
