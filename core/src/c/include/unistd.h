#ifndef __UNISTD_H
#define __UNISTD_H

#include <sys/types.h>

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define F_OK 0
#define R_OK 4
#define W_OK 2
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

ssize_t read(int, void *, size_t);
ssize_t write(int, const void *, size_t);
off_t lseek(int, off_t, int);
int close(int);
int unlink(const char *);
int access(const char *, int);
int isatty(int);
int getpid(void);
unsigned sleep(unsigned);
int usleep(unsigned);
_Noreturn void _exit(int);

#endif
