; loopfuzz case, format 1

define i32 @f(i32 %x) {
entry:
  %least = call i32 @llvm.umin.i32(i32 range(i32 0, 4) 3, i32 %x)
  ret i32 %least
}

declare i32 @llvm.umin.i32(i32, i32)

;> input @f
;>   argument 31
