; honours: stackrealign
; has: andq $-16, %rsp
declare void @callee()

define void @distrusts_its_caller() "stackrealign" {
  call void @callee()
  ret void
}
