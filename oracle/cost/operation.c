// Reads an instruction's text. In both syntaxes the destination comes first, so only the exceptions
// need lists, and instructions from any extension are understood well enough.
#include "oracle/cost/operation.h"

#include "support/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SPAN(first, last) (((RegisterMask)2 << (last)) - ((RegisterMask)1 << (first)))
#define ONE(number) SPAN(number, number)
#define FLOATS(mask) ((mask) << FIRST_FLOAT_REGISTER)

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI };

const RegisterRoles *register_roles(Arch arch) {
    // The frame pointer may be reserved without being used, so it does not count as allocatable.
    static const RegisterRoles roles[ARCH_COUNT] = {
        [ARCH_RISCV64] = {.allocatable = SPAN(5, 7) | SPAN(9, 31) | FLOAT_REGISTERS,
                          .arguments = SPAN(10, 17) | FLOATS(SPAN(10, 17)),
                          .results = ONE(10) | FLOATS(ONE(10)),
                          .callee_saved =
                              SPAN(8, 9) | SPAN(18, 27) | FLOATS(SPAN(8, 9) | SPAN(18, 27))},
        [ARCH_X86_64] = {.allocatable = SPAN(RAX, RBX) | SPAN(RSI, 15) | FLOATS(SPAN(0, 15)),
                         .arguments = SPAN(RAX, RDX) | SPAN(RSI, 9) | FLOATS(SPAN(0, 7)),
                         .results = ONE(RAX) | FLOATS(ONE(0)),
                         .callee_saved = ONE(RBX) | ONE(RBP) | SPAN(12, 15)},
    };
    return &roles[arch];
}

typedef struct Word {
    const char *start;
    size_t length;
} Word;

// The word's position in a list with spaces between its entries, or -1. An entry that ends in *
// matches any ending.
static int position_in(const char *list, Word word) {
    for (int position = 0; *list; position++) {
        size_t length = strcspn(list, " ");
        bool open = list[length - 1] == '*';
        if (*list == *word.start && (open ? word.length >= length - 1 : word.length == length) &&
            memcmp(list, word.start, length - open) == 0)
            return position;
        list += length + (list[length] == ' ');
    }
    return -1;
}

static bool is_among(Word word, const char *list) {
    return position_in(list, word) >= 0;
}

static RegisterMask riscv64_register(Word word) {
    int number =
        position_in("zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 "
                    "s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6 "
                    "ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fs0 fs1 fa0 fa1 fa2 fa3 fa4 fa5 fa6 fa7 "
                    "fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 ft8 ft9 ft10 ft11",
                    word);
    return number > 0 ? ONE(number) : 0;
}

static RegisterMask x86_64_register(Word word) {
    enum { NAMED_REGISTERS = 8, REGISTERS = 16 };
    bool vector = is_among(word, "xmm* ymm* zmm*");
    if (vector || (*word.start == 'r' && isdigit((unsigned char)word.start[1]))) {
        unsigned long number = strtoul(word.start + (vector ? strlen("xmm") : 1), NULL, 10);
        bool numbered = !vector || isdigit((unsigned char)word.start[strlen("xmm")]);
        return numbered && number < REGISTERS ? ONE(number + (vector ? FIRST_FLOAT_REGISTER : 0))
                                              : 0;
    }
    int position = position_in("rax rcx rdx rbx rsp rbp rsi rdi eax ecx edx ebx esp ebp esi edi "
                               "ax cx dx bx sp bp si di al cl dl bl spl bpl sil dil ah ch dh bh",
                               word);
    return position < 0 ? 0 : ONE(position % NAMED_REGISTERS);
}

// An instruction's text, taken apart.
typedef struct Parts {
    Word mnemonic;
    unsigned operands;
    RegisterMask first; // the first operand, if it is a register
    RegisterMask others;
    bool memory;
    int64_t number; // the last operand, if it is one
} Parts;

static Parts take_apart(Arch arch, const char *text) {
    Parts parts = {.mnemonic = {text, strcspn(text, " ")}, .memory = strpbrk(text, "[(")};
    const char *at = text + parts.mnemonic.length;
    parts.operands = *at != '\0';
    for (bool leading = true; *at && *at != '#';) {
        Word word = {at, strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789-")};
        if (!word.length) {
            parts.operands += *at++ == ',';
            continue;
        }
        RegisterMask named = arch == ARCH_RISCV64 ? riscv64_register(word) : x86_64_register(word);
        *(leading ? &parts.first : &parts.others) |= named;
        parts.number = strtoll(at, NULL, 10);
        leading = false;
        at += word.length;
    }
    return parts;
}

static Control riscv64_control(const Parts *parts) {
    Word name = parts->mnemonic;
    return is_among(name, "beq* bne* blt* bge* bgt* ble*") ? CONTROL_BRANCH
           : is_among(name, "j")                           ? CONTROL_JUMP
           : is_among(name, "jr")                          ? CONTROL_INDIRECT
           : is_among(name, "jal jalr")                    ? CONTROL_CALL
           : is_among(name, "ret unimp ebreak")            ? CONTROL_STOP
                                                           : CONTROL_NEXT;
}

static void decode_riscv64(const Parts *parts, Operation *operation) {
    Word name = parts->mnemonic;
    operation->control = riscv64_control(parts);
    operation->target = operation->code.offset + parts->number;
    bool defines = operation->control == CONTROL_NEXT && !is_among(name, "sb sh sw sd fsw fsd");
    operation->writes = defines ? parts->first : 0;
    operation->reads = parts->others | (defines ? 0 : parts->first);
    if (is_among(name, "lb lbu lh lhu lw lwu ld flw fld"))
        operation->product = PRODUCT_LOAD;
    else if (is_among(name, "lui auipc li mv addi addiw add slli srli xori not fmv.d.x fmv.w.x"))
        operation->product = PRODUCT_PURE;
}

static Control x86_64_control(const Parts *parts, const char *text) {
    Word name = parts->mnemonic;
    bool computed = parts->first || parts->memory;
    return is_among(name, "jmp")   ? (computed ? CONTROL_INDIRECT : CONTROL_JUMP)
           : strstr(text, " jmp ") ? CONTROL_INDIRECT // after a prefix
           : is_among(name, "j*")  ? CONTROL_BRANCH
           : strstr(text, "call ") ? CONTROL_CALL
           : is_among(name, "ud2 int3") || has_suffix(text, "ret") ? CONTROL_STOP
                                                                   : CONTROL_NEXT;
}

static RegisterMask x86_64_implicit(const Parts *parts) {
    Word name = parts->mnemonic;
    if (is_among(name, "mul mulx div idiv cqo cdq* cwd* cbw cmpxchg* lahf sahf") ||
        (is_among(name, "imul") && parts->operands == 1))
        return ONE(RAX) | ONE(RDX);
    if (is_among(name, "rep* lock"))
        return SPAN(RAX, RDX) | SPAN(RSI, RDI) | parts->others;
    if (is_among(name, "xchg xadd"))
        return parts->others;
    return 0;
}

static void decode_x86_64(const Parts *parts, Operation *operation) {
    Word name = parts->mnemonic;
    operation->control = x86_64_control(parts, operation->code.text);
    operation->target = operation->code.offset + operation->code.size + parts->number;
    if (is_among(name, "nop"))
        return;
    bool moves = is_among(name, "mov movabs movzx movsx* movd movq movap* movup* movdq* vmov*") ||
                 (is_among(name, "movss movsd") && parts->memory);
    bool zeroes =
        is_among(name, "xor xorp* pxor") && !parts->memory && parts->first == parts->others;
    bool replaces = moves || zeroes || is_among(name, "lea pop");
    bool looks =
        operation->control != CONTROL_NEXT || is_among(name, "cmp test bt push ucomi* comi*");
    RegisterMask implicit = x86_64_implicit(parts);
    operation->writes = implicit | (looks ? 0 : parts->first);
    operation->reads = implicit | (zeroes ? 0 : parts->others) | (replaces ? 0 : parts->first);
    if (!parts->first)
        return;
    if (moves && parts->memory)
        operation->product = PRODUCT_LOAD;
    else if (moves || is_among(name, "lea"))
        operation->product = is_among(name, "movabs") ? PRODUCT_WIDE : PRODUCT_PURE;
}

Operation operation_decode(Arch arch, const Disassembled *code) {
    Operation operation = {.code = *code, .unknown = *code->text == '?'};
    Parts parts = take_apart(arch, code->text);
    (arch == ARCH_RISCV64 ? decode_riscv64 : decode_x86_64)(&parts, &operation);
    return operation;
}
