// Fills, indexes, joins and sorts a database in memory.
#include "sqlite3.h"
#include <stdio.h>
#include <string.h>

static const char SCRIPT[] =
    "create table edge(source integer, target integer, label text);"
    "with recursive n(i) as (select 1 union all select i + 1 from n where i < 100000)"
    "  insert into edge select i * 7919 % 20011, i * 104729 % 19997, printf('%x', i * 48271 % 65537) from n;"
    "create index by_source on edge(source);"
    "select count(*), sum(b.target) from edge a join edge b on a.target = b.source where a.label like '%a%';"
    "select label, count(*) as uses from edge group by label order by uses desc, label limit 3;"
    "update edge set source = target where target % 3 = 0;"
    "delete from edge where source % 5 = 0;"
    "select count(distinct source), max(label) from edge;";

// No file is ever opened, so the system layer only has to exist.
static int randomness(sqlite3_vfs *system, int count, char *bytes) {
  memset(bytes, 7, count);
  return count;
}

int sqlite3_os_init(void) {
  static sqlite3_vfs system = {.iVersion = 1, .mxPathname = 64, .zName = "none", .xRandomness = randomness};
  return sqlite3_vfs_register(&system, 1);
}

int sqlite3_os_end(void) { return SQLITE_OK; }

static int print_row(void *context, int count, char **values, char **names) {
  for (int column = 0; column < count; column++) printf("%s%c", values[column], column + 1 < count ? ' ' : '\n');
  return 0;
}

int main(void) {
  sqlite3 *database;
  if (sqlite3_open(":memory:", &database) || sqlite3_exec(database, SCRIPT, print_row, NULL, NULL)) {
    fprintf(stderr, "%s\n", sqlite3_errmsg(database));
    return 1;
  }
  return sqlite3_close(database);
}
