#ifndef __SETJMP_H
#define __SETJMP_H

/* More room than any target's C library needs. */
typedef struct { long long __saved[64]; } jmp_buf[1];

#define setjmp(state) _setjmp(state)

int _setjmp(jmp_buf);
_Noreturn void longjmp(jmp_buf, int);

#endif
