; flags: -O2
; honours: alwaysinline noinline optnone SemanticInterposition
; has: callq stays
; has: callq open
; lacks: callq insists
define dso_local i32 @stays(i32 %x) noinline {
  ret i32 %x
}

define weak i32 @insists(i32 %x) alwaysinline {
  ret i32 %x
}

define i32 @open(i32 %x) {
  ret i32 %x
}

define i32 @f(i32 %x) optnone {
  %a = mul i32 %x, %x
  %b = mul i32 %x, %x
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @g(i32 %x) {
  %a = call i32 @stays(i32 %x)
  %b = call i32 @insists(i32 %a)
  %c = call i32 @open(i32 %b)
  %r = add i32 %c, %a
  ret i32 %r
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
