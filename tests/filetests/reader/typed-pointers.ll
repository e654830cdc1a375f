; passes: verify
%node = type { i32, %node* }
@head = global %node { i32 1, %node* null }
@bytes = global i8* bitcast (%node* @head to i8*)
define i32 @second(%node* %n, i32 (i32)* %f) {
  %link = getelementptr inbounds %node, %node* %n, i64 0, i32 1
  %next = load %node*, %node** %link, align 8
  %field = bitcast %node* %next to i32*
  %v = load i32, i32* %field, align 4
  %r = tail call i32 %f(i32 %v)
  ret i32 %r
}
; expect: target triple = "x86_64-linux-gnu"
; expect: %node = type { i32, ptr }
; expect: @head = global %node { i32 1, ptr null }
; expect: @bytes = global ptr @head
; expect: define i32 @second(ptr %n, ptr %f) {
; expect:   %link = getelementptr inbounds %node, ptr %n, i64 0, i32 1
; expect:   %next = load ptr, ptr %link, align 8
; expect:   %field = bitcast ptr %next to ptr
; expect:   %v = load i32, ptr %field, align 4
; expect:   %r = tail call i32 %f(i32 %v)
; expect:   ret i32 %r
; expect: }
