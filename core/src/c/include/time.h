#ifndef __TIME_H
#define __TIME_H

#define __need_size_t
#include <stddef.h>

#ifdef __wasi__
typedef long long time_t;
typedef long long clock_t;
#define CLOCKS_PER_SEC 1000000000LL
#else
typedef long time_t;
typedef long clock_t;
#define CLOCKS_PER_SEC 1000000L
#endif

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
    long tm_gmtoff;
    const char *tm_zone;
    int __reserved;
};

struct timespec {
    time_t tv_sec;
    long tv_nsec;
};

#define TIME_UTC 1
#ifdef __wasi__
typedef const struct __clock *clockid_t;
extern const struct __clock _CLOCK_REALTIME, _CLOCK_MONOTONIC;
#define CLOCK_REALTIME (&_CLOCK_REALTIME)
#define CLOCK_MONOTONIC (&_CLOCK_MONOTONIC)
#else
typedef int clockid_t;
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#endif

int clock_gettime(clockid_t, struct timespec *);
int timespec_get(struct timespec *, int);
int nanosleep(const struct timespec *, struct timespec *);
clock_t clock(void);
time_t time(time_t *);
double difftime(time_t, time_t);
time_t mktime(struct tm *);
struct tm *gmtime(const time_t *);
struct tm *localtime(const time_t *);
struct tm *gmtime_r(const time_t *, struct tm *);
struct tm *localtime_r(const time_t *, struct tm *);
char *asctime(const struct tm *);
char *ctime(const time_t *);
size_t strftime(char *, size_t, const char *, const struct tm *);

#endif
