#ifndef __STDIO_H
#define __STDIO_H

#define __need_size_t
#include <stddef.h>

typedef struct __file FILE;
typedef __PTRDIFF_TYPE__ ssize_t;
typedef struct { long long __place[2]; } fpos_t;

#if defined __APPLE__
extern FILE *__stdinp, *__stdoutp, *__stderrp;
#define stdin __stdinp
#define stdout __stdoutp
#define stderr __stderrp
#elif defined _WIN32
FILE *__acrt_iob_func(unsigned);
#define stdin __acrt_iob_func(0)
#define stdout __acrt_iob_func(1)
#define stderr __acrt_iob_func(2)
#else
extern FILE *stdin;
extern FILE *stdout;
extern FILE *stderr;
#endif

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define L_tmpnam 20
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

int printf(const char *, ...);
int vprintf(const char *, __builtin_va_list);
int fprintf(FILE *, const char *, ...);
int vfprintf(FILE *, const char *, __builtin_va_list);
int dprintf(int, const char *, ...);
int vdprintf(int, const char *, __builtin_va_list);
int sprintf(char *, const char *, ...);
int vsprintf(char *, const char *, __builtin_va_list);
int snprintf(char *, size_t, const char *, ...);
int vsnprintf(char *, size_t, const char *, __builtin_va_list);
int asprintf(char **, const char *, ...);
int vasprintf(char **, const char *, __builtin_va_list);
int scanf(const char *, ...);
int vscanf(const char *, __builtin_va_list);
int fscanf(FILE *, const char *, ...);
int vfscanf(FILE *, const char *, __builtin_va_list);
int sscanf(const char *, const char *, ...);
int vsscanf(const char *, const char *, __builtin_va_list);

int getchar(void);
int getc(FILE *);
int fgetc(FILE *);
int ungetc(int, FILE *);
char *fgets(char *, int, FILE *);
ssize_t getline(char **, size_t *, FILE *);
ssize_t getdelim(char **, size_t *, int, FILE *);
size_t fread(void *, size_t, size_t, FILE *);
int putchar(int);
int putc(int, FILE *);
int fputc(int, FILE *);
int puts(const char *);
int fputs(const char *, FILE *);
size_t fwrite(const void *, size_t, size_t, FILE *);
void perror(const char *);
FILE *fopen(const char *, const char *);
FILE *freopen(const char *, const char *, FILE *);
FILE *fdopen(int, const char *);
FILE *tmpfile(void);
char *tmpnam(char *);
int fclose(FILE *);
int fflush(FILE *);
int fseek(FILE *, long, int);
long ftell(FILE *);
int fgetpos(FILE *, fpos_t *);
int fsetpos(FILE *, const fpos_t *);
void rewind(FILE *);
int feof(FILE *);
int ferror(FILE *);
void clearerr(FILE *);
int fileno(FILE *);
void setbuf(FILE *, char *);
int setvbuf(FILE *, char *, int, size_t);
int remove(const char *);
int rename(const char *, const char *);

#endif
