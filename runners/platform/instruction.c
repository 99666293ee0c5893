#include "runners/platform/instruction.h"

#include <stdlib.h>
#include <string.h>

int token_position(Token token, const char *list) {
    for (int position = 0; *list; position++) {
        size_t length = strcspn(list, " ");
        bool open = list[length - 1] == '*';
        if (*list == *token.start && (open ? token.length >= length - 1 : token.length == length) &&
            memcmp(list, token.start, length - open) == 0)
            return position;
        list += length + (list[length] == ' ');
    }
    return -1;
}

static Syntax take_apart(const InstructionSet *set, const char *text) {
    Syntax syntax = {.mnemonic = {text, strcspn(text, " ")}, .memory = strpbrk(text, "[(")};
    const char *at = text + syntax.mnemonic.length;
    syntax.operands = *at != '\0';
    for (bool leading = true; *at && *at != '#';) {
        Token token = {at, strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789-")};
        if (!token.length) {
            syntax.operands += *at++ == ',';
            continue;
        }
        RegisterMask named = set->register_named(token);
        *(leading ? &syntax.first : &syntax.others) |= named;
        syntax.number = strtoll(at, NULL, 10);
        leading = false;
        at += token.length;
    }
    return syntax;
}

MachineOperation operation_decode(const InstructionSet *set, const Disassembled *code) {
    MachineOperation operation = {.code = *code, .unknown = *code->text == '?'};
    Syntax syntax = take_apart(set, code->text);
    set->decode(&syntax, &operation);
    return operation;
}
