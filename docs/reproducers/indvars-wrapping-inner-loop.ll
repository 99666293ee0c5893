; loopfuzz case, format 1
; The inner counter wraps once, and ends after three trips. The outer loop makes two.

define i32 @f(ptr %p) {
entry:
  br label %outer

outer:
  %kept = phi i32 [ 1, %entry ], [ %last, %inner ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %inner ]
  %more = icmp slt i32 %i, 2
  %i.next = add i32 %i, 1
  br i1 %more, label %inner, label %exit

inner:
  %last = phi i32 [ %loaded, %body ], [ %kept, %outer ]
  %k = phi i32 [ %k.next, %body ], [ -651820409, %outer ]
  %again = icmp sgt i32 %k, -2147483647
  br i1 %again, label %body, label %outer

body:
  %loaded = load volatile i32, ptr %p
  %k.next = add i32 %k, -1930210178
  br label %inner

exit:
  ret i32 %kept
}

;> input @f
;>   object 0 size 4
;>   argument object 0 offset 0
