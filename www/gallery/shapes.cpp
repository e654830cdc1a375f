struct Shape {
  virtual double area() const = 0;
};

struct Lock {
  Lock();
  ~Lock();
};

// A virtual call that may throw, so the lock needs a landing pad.
double locked_area(const Shape &shape) {
  Lock lock;
  return shape.area();
}
