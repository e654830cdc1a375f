; With no body to link against, this needs inlining at every level.
; flags: -O0
; lacks: helper
define available_externally i32 @helper(i32 %x) alwaysinline {
  %r = add i32 %x, 1
  ret i32 %r
}

define i32 @f(i32 %x) noinline optnone {
  %r = call i32 @helper(i32 %x)
  ret i32 %r
}
