; targets: wasm32
; honours: wasm-import-module wasm-import-name wasm-export-name
; has: (import "host" "tick"
; has: (export "go"
declare void @clock() "wasm-import-module"="host" "wasm-import-name"="tick"

define void @start() "wasm-export-name"="go" {
  call void @clock()
  ret void
}
