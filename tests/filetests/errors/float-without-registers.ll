; error: 2:15: the type `double`, without the feature `sse2`,
define double @f(double %x) "target-features"="-sse" {
  ret double %x
}
