#ifndef __SIGNAL_H
#define __SIGNAL_H

typedef int sig_atomic_t;
typedef void (*__handler)(int);

#define SIG_DFL ((__handler)0)
#define SIG_IGN ((__handler)1)
#define SIG_ERR ((__handler)-1)
#define SIGINT 2
#define SIGILL 4
#define SIGABRT 6
#define SIGFPE 8
#define SIGSEGV 11
#define SIGTERM 15

__handler signal(int, __handler);
int raise(int);

#endif
