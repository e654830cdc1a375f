#ifndef __FCNTL_H
#define __FCNTL_H

#ifdef __wasi__
#define O_RDONLY 0x04000000
#define O_WRONLY 0x10000000
#define O_RDWR 0x14000000
#define O_CREAT 0x1000
#define O_EXCL 0x4000
#define O_TRUNC 0x8000
#define O_APPEND 0x1
#else
#define O_RDONLY 0
#define O_WRONLY 1
#define O_RDWR 2
#define O_CREAT 0x40
#define O_EXCL 0x80
#define O_TRUNC 0x200
#define O_APPEND 0x400
#endif

int open(const char *, int, ...);
int creat(const char *, unsigned);

#endif
