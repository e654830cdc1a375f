// What C++ asks of its run-time library.
#include <csetjmp>
#include <cstdio>
#include <exception>
#include <functional>
#include <memory>
#include <new>
#include <stdexcept>
#include <typeinfo>
#include <vector>

#define APART __attribute__((noinline))

struct Noisy {
  const char *name;
  ~Noisy() { std::printf("~%s %d\n", name, std::uncaught_exceptions()); }
};
struct Top { int top = 1; virtual ~Top() = default; };
struct Left : virtual Top { int left = 2; };
struct Right : virtual Top { int right = 3; };
struct Diamond : Left, Right { ~Diamond() { std::puts("~Diamond"); } };
struct Plain { int plain = 4; };
struct One : Plain {};
struct Two : Plain {};
struct Ambiguous : One, Two {};
struct Hidden : private Plain {};
struct Own : std::runtime_error {
  Own() : std::runtime_error("own") {}
};

template <class T> APART void raise(T value) { throw value; }

APART void classify(std::function<void()> act) {
  try {
    act();
    std::puts("nothing");
  } catch (Right &right) {
    std::printf("Right %d %d\n", right.right, right.top);
  } catch (Plain plain) {
    std::printf("Plain %d\n", plain.plain);
  } catch (const Top *top) {
    std::printf("Top * %d\n", top ? top->top : -1);
  } catch (const char *text) {
    std::printf("text %s\n", text);
  } catch (void *) {
    std::puts("void *");
  } catch (int number) {
    std::printf("int %d\n", number);
  } catch (std::logic_error &error) {
    std::printf("logic %s\n", error.what());
  } catch (std::exception &error) {
    std::printf("exception %s\n", error.what());
  } catch (...) {
    std::puts("something");
  }
}

APART double through(int depth) {
  Noisy noisy{"frame"};
  try {
    if (depth == 0) throw Diamond();
    return 1 + through(depth - 1);
  } catch (double) {
    return 0;
  }
}

struct Catcher {
  ~Catcher() { classify([] { raise(9); }); }
};

APART int once(int value) {
  static int kept = value ? value : (raise(5), 0);
  return kept;
}

static std::jmp_buf back;
APART void leave(bool jumps) { jumps ? std::longjmp(back, 1) : raise(8); }

int main() {
  static Diamond diamond;
  static int number;
  classify([] { through(2); });
  classify([] { raise(One()); });
  classify([] { raise(Ambiguous()); });
  classify([] { raise(Hidden()); });
  classify([] { raise(static_cast<Right *>(&diamond)); });
  classify([] { raise(nullptr); });
  classify([] { raise("words"); });
  classify([] { raise(&number); });
  classify([] { raise<const int *>(&number); });
  classify([] { raise(7L); });
  classify([] { throw Own(); });
  classify([] { throw std::invalid_argument("bad"); });
  classify([] { std::vector<int>(2).at(5); });
  classify([] { std::function<void()>()(); });
  classify([] { throw std::bad_alloc(); });
  classify([] { Top top; Top *volatile some = &top; std::printf("%d", dynamic_cast<Left &>(*some).left); });
  classify([] { Catcher catcher; raise(1); });
  classify([] { try { throw Diamond(); } catch (Left &left) { left.top = 6; throw; } });
  classify([] { try { throw Diamond(); } catch (...) { raise(2); } });
  classify([] { once(0); });
  std::printf("%d\n", once(3) + once(4));

  Left *volatile left = &diamond;
  Top *volatile top = left;
  std::printf("%d %d %s\n", dynamic_cast<Right *>(left)->right, dynamic_cast<Diamond *>(top) == &diamond, typeid(*top).name());
  struct alignas(256) Wide { char byte; };
  std::printf("%d\n", int(reinterpret_cast<size_t>(std::make_unique<Wide>().get()) % 256 + *std::make_shared<int>(1)));

  volatile bool jumps = true;
  if (setjmp(back)) jumps = false;
  try {
    leave(jumps);
  } catch (...) {
    std::printf("caught, %d\n", jumps);
  }
}
