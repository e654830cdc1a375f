// Files, calendars and signals. It prints nothing that depends on the machine or the day.
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void show(const char *path) {
  FILE *file = fopen(path, "rb");
  for (int byte; (byte = fgetc(file)) != EOF;) printf(byte < ' ' ? "\\%d" : "%c", byte);
  printf(" (%ld)\n", ftell(file));
  fclose(file);
}

static void streams(void) {
  FILE *file = fopen("notes.txt", "w+");
  fprintf(file, "12 apples\n3.5 pears\nend");
  rewind(file);
  int count;
  double weight;
  char word[16], *line = NULL;
  size_t room = 0;
  printf("%d", fscanf(file, "%d %15s", &count, word));
  printf(" %d %s %ld\n", count, word, ftell(file));
  fgetc(file);
  ungetc('1', file);
  printf("%d", fscanf(file, "%lf", &weight));
  printf(" %g %d", weight, (int)getline(&line, &room, file));
  printf(" [%s] %d\n", line, feof(file));
  fpos_t place;
  fgetpos(file, &place);
  printf("%d", (int)fread(word, 2, 4, file));
  printf(" %d", feof(file) != 0);
  fsetpos(file, &place);
  printf(" %d\n", feof(file));
  fseek(file, 2, SEEK_END);
  fputs("gap", file);
  printf("%d", fseek(file, -99, SEEK_CUR));
  printf(" %d\n", errno == EINVAL);
  fclose(file);
  show("./notes.txt");

  file = fopen("notes.txt", "a");
  rewind(file);
  fputs("!", file);
  printf("%d", fgetc(file));
  printf(" %d\n", ferror(file) != 0);
  fclose(file);
  printf("%d", fopen("notes.txt", "wx") == NULL);
  printf(" %d", errno == EEXIST);
  printf(" %d", rename("notes.txt", "moved.txt"));
  printf(" %d", fopen("notes.txt", "r") == NULL);
  printf(" %s\n", strerror(errno));
  freopen("moved.txt", "r", stdin);
  printf("%s", fgets(word, sizeof word, stdin));
  show("moved.txt");
  printf("%d", remove("moved.txt"));
  printf(" %d\n", remove("moved.txt"));
}

static void descriptors(void) {
  char bytes[8] = {0};
  int descriptor = open("raw", O_RDWR | O_CREAT | O_TRUNC, 0600);
  printf("%d", (int)write(descriptor, "abcdef", 6));
  printf(" %d", (int)lseek(descriptor, -4, SEEK_END));
  printf(" %d %s", (int)read(descriptor, bytes, 7), bytes);
  printf(" %d", close(descriptor));
  printf(" %d", close(descriptor));
  printf(" %d %d\n", errno == EBADF, unlink("raw"));
}

static void calendars(void) {
  char text[300];
  for (time_t day = -800; day < 12000; day += 97) {
    time_t moment = day * 86400 + day * 7919 % 86400;
    strftime(text, sizeof text, "%a %A %b %B %c %C %d %D %e %F %g %G %H %I %j %m %M %p %r %R %S %T %u %U %V %w %W %x %y %z %-d %%",
             gmtime(&moment));
    puts(text);
  }
  struct tm date = {.tm_year = 100, .tm_mon = 13, .tm_mday = 31, .tm_hour = -1};
  mktime(&date);
  printf("%d %d %s", date.tm_yday, (int)strftime(text, 4, "%Y", &date), asctime(&date));
}

static void on_signal(int number) { printf("signal %d\n", number); }

int main(void) {
  streams();
  descriptors();
  calendars();
  signal(SIGINT, on_signal);
  raise(SIGINT);
  printf("[%s][%s]\n", localeconv()->decimal_point, localeconv()->negative_sign);
}
