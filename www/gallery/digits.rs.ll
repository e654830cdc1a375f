; ModuleID = 'digits.167c0a51247671a2-cgu.0'
source_filename = "digits.167c0a51247671a2-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable
define { i32, i32 } @parse(ptr noalias noundef nonnull readonly align 1 captures(address) %digits.0, i64 noundef range(i64 0, -9223372036854775808) %digits.1) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %_8 = getelementptr inbounds nuw i8, ptr %digits.0, i64 %digits.1
  br label %bb1.i

bb1.i:                                            ; preds = %bb6.i3.i, %start
  %_16.i10.i = phi ptr [ %digits.0, %start ], [ %_16.i.i, %bb6.i3.i ]
  %accum.sroa.0.0.i = phi i32 [ 0, %start ], [ %_24.0.i.i, %bb6.i3.i ]
  %_6.i.i = icmp eq ptr %_16.i10.i, %_8
  br i1 %_6.i.i, label %_ZN4core4iter6traits8iterator8Iterator8try_fold17hed2f1eb0fe332a07E.exit, label %bb3.i

bb3.i:                                            ; preds = %bb1.i
  %.val.i = load i8, ptr %_16.i10.i, align 1, !noalias !3, !noundef !6
  %_7.i.i = zext i8 %.val.i to i32
  %0 = add nsw i32 %_7.i.i, -48
  %_14.i.i.i = icmp ult i32 %0, 10
  br i1 %_14.i.i.i, label %bb6.i3.i, label %_ZN4core4iter6traits8iterator8Iterator8try_fold17hed2f1eb0fe332a07E.exit

bb6.i3.i:                                         ; preds = %bb3.i
  %_16.i.i = getelementptr inbounds nuw i8, ptr %_16.i10.i, i64 1
  %1 = tail call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %accum.sroa.0.0.i, i32 10)
  %_18.1.i.i = extractvalue { i32, i1 } %1, 1
  %_18.0.i.i = extractvalue { i32, i1 } %1, 0
  %_24.0.i.i = add i32 %0, %_18.0.i.i
  %_24.1.i.i = icmp ult i32 %_24.0.i.i, %_18.0.i.i
  %or.cond.i = or i1 %_18.1.i.i, %_24.1.i.i
  br i1 %or.cond.i, label %_ZN4core4iter6traits8iterator8Iterator8try_fold17hed2f1eb0fe332a07E.exit, label %bb1.i, !prof !7

_ZN4core4iter6traits8iterator8Iterator8try_fold17hed2f1eb0fe332a07E.exit: ; preds = %bb1.i, %bb3.i, %bb6.i3.i
  %_0.sroa.0.0.i = phi i32 [ 0, %bb3.i ], [ 0, %bb6.i3.i ], [ 1, %bb1.i ]
  %2 = insertvalue { i32, i32 } poison, i32 %_0.sroa.0.0.i, 0
  %3 = insertvalue { i32, i32 } %2, i32 %accum.sroa.0.0.i, 1
  ret { i32, i32 } %3
}

; Function Attrs: nounwind nonlazybind uwtable
declare noundef range(i32 0, 10) i32 @rust_eh_personality(i32 noundef, i32 noundef, i64 noundef, ptr noundef, ptr noundef) unnamed_addr #1

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare { i32, i1 } @llvm.umul.with.overflow.i32(i32, i32) #2

attributes #0 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{!4}
!4 = distinct !{!4, !5, !"_ZN4core4iter6traits8iterator8Iterator8try_fold17hed2f1eb0fe332a07E: %self"}
!5 = distinct !{!5, !"_ZN4core4iter6traits8iterator8Iterator8try_fold17hed2f1eb0fe332a07E"}
!6 = !{}
!7 = !{!"branch_weights", i32 2002, i32 2000}
