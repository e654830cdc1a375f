; ModuleID = 'brighten.c'
source_filename = "brighten.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @brighten(ptr noalias noundef captures(none) %pixels, i8 noundef zeroext %by) local_unnamed_addr #0 {
entry:
  %conv1 = zext i8 %by to i32
  %broadcast.splatinsert = insertelement <16 x i32> poison, i32 %conv1, i64 0
  %broadcast.splat = shufflevector <16 x i32> %broadcast.splatinsert, <16 x i32> poison, <16 x i32> zeroinitializer
  br label %vector.body

vector.body:                                      ; preds = %vector.body, %entry
  %index = phi i64 [ 0, %entry ], [ %index.next, %vector.body ]
  %0 = getelementptr inbounds nuw i8, ptr %pixels, i64 %index
  %wide.load = load <16 x i8>, ptr %0, align 1, !tbaa !9
  %1 = zext <16 x i8> %wide.load to <16 x i32>
  %2 = add nuw nsw <16 x i32> %broadcast.splat, %1
  %3 = tail call <16 x i32> @llvm.umin.v16i32(<16 x i32> %2, <16 x i32> splat (i32 255))
  %4 = trunc nuw <16 x i32> %3 to <16 x i8>
  store <16 x i8> %4, ptr %0, align 1, !tbaa !9
  %index.next = add nuw i64 %index, 16
  %5 = icmp eq i64 %index.next, 256
  br i1 %5, label %for.cond.cleanup, label %vector.body, !llvm.loop !10

for.cond.cleanup:                                 ; preds = %vector.body
  ret void
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <16 x i32> @llvm.umin.v16i32(<16 x i32>, <16 x i32>) #1

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}
!llvm.errno.tbaa = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = !{!7, !7, i64 0}
!10 = distinct !{!10, !11, !12, !13, !14}
!11 = !{!"llvm.loop.mustprogress"}
!12 = !{!"llvm.loop.unroll.disable"}
!13 = !{!"llvm.loop.isvectorized", i32 1}
!14 = !{!"llvm.loop.unroll.runtime.disable"}
