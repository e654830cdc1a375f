// Landing pads, through C's cleanup attribute: pthread_exit unwinds the thread and must run each on the way.
// targets: x86_64
// cflags: -fexceptions
#include <pthread.h>
#include <stdio.h>

static void announce(int *depth) { printf("leaving %d\n", *depth); }

__attribute__((noinline)) static int descend(int depth, double carried) {
  int mine __attribute__((cleanup(announce))) = depth;
  if (depth == 3) pthread_exit((void *)(long)carried);
  mine += 10;
  return descend(depth + 1, carried * 2) + 1;
}

static void *start(void *unused) { return (void *)(long)descend(0, 1.5); }

int main(void) {
  pthread_t thread;
  void *result;
  pthread_create(&thread, 0, start, 0);
  pthread_join(thread, &result);
  printf("result %ld\n", (long)result);
}
