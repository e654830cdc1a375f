; targets: wasm32
; fires: flow.irreducible
; run: @alternate(0, 1) == 113
; run: @alternate(1, 1) == 121
define i32 @alternate(i1 %first, i32 %start) {
entry:
  br i1 %first, label %double, label %add
double:
  %a = phi i32 [ %start, %entry ], [ %added, %add ]
  %doubled = shl i32 %a, 1
  br label %add
add:
  %b = phi i32 [ %start, %entry ], [ %doubled, %double ]
  %added = add i32 %b, 7
  %more = icmp ult i32 %added, 100
  br i1 %more, label %double, label %done
done:
  ret i32 %added
}
