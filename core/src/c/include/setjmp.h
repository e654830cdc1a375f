#ifndef __SETJMP_H
#define __SETJMP_H

/* More room than any target's C library needs. */
typedef struct { _Alignas(__BIGGEST_ALIGNMENT__) long long __saved[64]; } jmp_buf[1];

#if defined _WIN32
/* Without a frame, `longjmp` restores the registers and does not unwind. */
#define setjmp(state) _setjmp(state, (void *)0)
int _setjmp(jmp_buf, void *);
#elif defined __APPLE__
int setjmp(jmp_buf);
#else
#define setjmp(state) _setjmp(state)
int _setjmp(jmp_buf);
#endif

_Noreturn void longjmp(jmp_buf, int);

#endif
