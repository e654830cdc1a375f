; targets: wasm32
; fires: wasm.block wasm.loop wasm.branch wasm.stackify wasm.locals emit.encode
; run: @gcd(84, 36) == 12
; run: @gcd(7, 0) == 7
define i32 @gcd(i32 %a, i32 %b) {
entry:
  %none = icmp eq i32 %b, 0
  br i1 %none, label %done, label %loop
loop:
  %x = phi i32 [ %a, %entry ], [ %y, %loop ]
  %y = phi i32 [ %b, %entry ], [ %rest, %loop ]
  %rest = urem i32 %x, %y
  %more = icmp ne i32 %rest, 0
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ %a, %entry ], [ %y, %loop ]
  ret i32 %result
}
; expect: (module
; expect:   (type (;0;) (func (param i32 i32) (result i32)))
; expect:   (func $gcd (param i32 i32) (result i32)
; expect:     (local i32)
; expect:     block
; expect:       block
; expect:         local.get 1
; expect:         i32.eqz
; expect:         br_if 0
; expect:         loop
; expect:           local.get 0
; expect:           local.get 1
; expect:           i32.rem_u
; expect:           local.tee 2
; expect:           i32.eqz
; expect:           br_if 2
; expect:           local.get 1
; expect:           local.get 2
; expect:           local.set 1
; expect:           local.set 0
; expect:           br 0
; expect:         end
; expect:       end
; expect:       local.get 0
; expect:       local.set 1
; expect:     end
; expect:     local.get 1
; expect:     return)
; expect:   (table 1 funcref)
; expect:   (memory 128)
; expect:   (global $__stack_pointer (mut i32) (i32.const 8388608))
; expect:   (global i32 (i32.const 8388608))
; expect:   (export "gcd" (func $gcd))
; expect:   (export "memory" (memory 0))
; expect:   (export "__indirect_function_table" (table 0))
; expect:   (export "__stack_pointer" (global 0))
; expect:   (export "__heap_base" (global 1))
; expect: )
