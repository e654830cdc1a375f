; targets: wasm32
; error: 4:3: a `tailcc` tail call in `@f` is not supported on wasm32
define tailcc void @f() {
  tail call tailcc void @f()
  ret void
}
