; This file must stay readable as it is: users keep cases in databases and bug reports.
; loopfuzz case, format 1

@total = dso_local global i32 5, align 4

declare signext i32 @twice(i32 signext) nobuiltin

define dso_local signext i32 @sum(ptr %link, i8 signext %bias, float %scale) {
entry:
  %p = load ptr, ptr %link, align 8
  %value = load i32, ptr %p, align 4
  %doubled = call signext i32 @twice(i32 signext %value)
  %old = load i32, ptr @total, align 4
  %wide = sext i8 %bias to i32
  %factor = fptosi float %scale to i32
  %a = add i32 %doubled, %old
  %b = add i32 %a, %wide
  %c = mul i32 %b, %factor
  ret i32 %c
}

;> input @sum
;>   argument object 0 offset 8
;>   argument -3
;>   argument 0x40000000 ; 2
;>   object 0 size 16
;>     pointer 8 object 1 offset 28
;>   object 1 size 32 read-only ends-at-guard
;>     bytes 0 00000000 00000000 00000000 00000000 00000000 00000000
;>     bytes 24 00000000 0a000000
;>   object 2 size 4 unmapped

;> input @sum
;>   argument object 0 offset 0
;>   argument 0
;>   argument 0x3f800000 ; 1
;>   object 0 size 8
;>     pointer 0 object 1 offset 0
;>   object 1 size 4 global @total
;>     bytes 0 07000000

; Models of what the module only declares. They are compiled apart.
;| define dso_local signext i32 @twice(i32 signext %x) {
;| entry:
;|   %y = shl i32 %x, 1
;|   ret i32 %y
;| }
