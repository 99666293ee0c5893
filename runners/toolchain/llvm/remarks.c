// LLVM's optimization records, and the statistics of a build with assertions.
#include "runners/toolchain/llvm/llvm.h"

#include <jansson.h>
#include <llvm-c/Remarks.h>
#include <string.h>

static const char *text_of(Arena *arena, LLVMRemarkStringRef string) {
    return arena_strndup(arena, LLVMRemarkStringGetData(string), LLVMRemarkStringGetLen(string));
}

static void read_records(RemarkTally *tally, const StrBuf *file) {
    LLVMRemarkParserRef parser = LLVMRemarkParserCreateYAML(strbuf_text(file), file->length);
    for (LLVMRemarkEntryRef entry; (entry = LLVMRemarkParserGetNext(parser));) {
        if (LLVMRemarkEntryGetType(entry) == LLVMRemarkTypePassed)
            remarks_count(tally,
                          (Remark){text_of(file->arena, LLVMRemarkEntryGetPassName(entry)),
                                   text_of(file->arena, LLVMRemarkEntryGetRemarkName(entry)),
                                   text_of(file->arena, LLVMRemarkEntryGetFunctionName(entry)), 1});
        LLVMRemarkEntryDispose(entry);
    }
    LLVMRemarkParserDispose(parser);
}

// {"licm.NumHoisted": 3}. Timers, which are not whole numbers, share the file.
static void read_statistics(RemarkTally *tally, const StrBuf *file) {
    json_t *all = json_loads(strbuf_text(file), JSON_DISABLE_EOF_CHECK, NULL), *count;
    const char *key;
    json_object_foreach (all, key, count) {
        const char *dot = strchr(key, '.');
        if (dot && json_is_integer(count))
            remarks_count(tally, (Remark){arena_strndup(file->arena, key, (size_t)(dot - key)),
                                          arena_strdup(file->arena, dot + 1),
                                          .count = (uint64_t)json_integer_value(count)});
    }
    json_decref(all);
}

void llvm_read_remarks(RemarkTally *tally, const char *step_output) {
    StrBuf records = remarks_file(tally, step_output, REMARKS_SUFFIX);
    StrBuf statistics = remarks_file(tally, step_output, STATISTICS_SUFFIX);
    if (records.length)
        read_records(tally, &records);
    read_statistics(tally, &statistics);
}
