// Calls, tables, floats, strings and the collector, in Lua's interpreter.
#include "lauxlib.h"
#include "lualib.h"
#include <stdio.h>

static const char SCRIPT[] =
    "local function tree(depth) return depth == 0 and {} or {tree(depth - 1), tree(depth - 1)} end\n"
    "local function size(node) return node[1] and 1 + size(node[1]) + size(node[2]) or 1 end\n"
    "local nodes = 0\n"
    "for _ = 1, 40 do nodes = nodes + size(tree(13)) end\n"
    "local inside = 0\n"
    "for row = 0, 249 do for column = 0, 249 do\n"
    "  local a, b, x, y, steps = column / 100 - 2, row / 100 - 1.25, 0.0, 0.0, 0\n"
    "  while steps < 150 and x * x + y * y < 4 do x, y, steps = x * x - y * y + a, 2 * x * y + b, steps + 1 end\n"
    "  inside = inside + steps // 150\n"
    "end end\n"
    "local words, state = {}, 1\n"
    "for i = 1, 100000 do state = state * 48271 % 2147483647; words[i] = string.format('%x', state) end\n"
    "table.sort(words)\n"
    "local _, doubles = table.concat(words, ' '):gsub('(%x)%1', '%1')\n"
    "print(nodes, inside, words[500], doubles)\n";

int main(void) {
  lua_State *state = luaL_newstate();
  luaL_openlibs(state);
  if (luaL_dostring(state, SCRIPT)) {
    fprintf(stderr, "%s\n", lua_tostring(state, -1));
    return 1;
  }
  lua_close(state);
  return 0;
}
