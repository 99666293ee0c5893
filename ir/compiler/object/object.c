// Building an Object. All of it lives in the arena of its sections' buffers.
#include "ir/compiler/object/object.h"

#include "support/bits.h"

static Arena *object_arena(const Object *object) {
    return object->sections[SECTION_TEXT].bytes.arena;
}

Object *object_new(Arena *arena, ElfMachine elf) {
    Object *object = NEW(arena, Object);
    object->elf = elf;
    for (SectionKind kind = 0; kind < SECTION_COUNT; kind++)
        object->sections[kind] = (Section){.bytes = {.arena = arena}, .align = 1};
    return object;
}

uint32_t object_add_symbol(Object *object, Symbol symbol) {
    VEC_PUSH(object_arena(object), &object->symbols, symbol);
    return (uint32_t)object->symbols.count - 1;
}

uint64_t object_align(Object *object, SectionKind section, uint64_t align) {
    Section *contents = &object->sections[section];
    if (contents->align < align)
        contents->align = align;
    size_t size = contents->bytes.length;
    object_append(object, section, NULL, align_up(size, align) - size);
    return contents->bytes.length;
}

void object_append(Object *object, SectionKind section, const void *bytes, size_t size) {
    static const char zeros[1024];
    StrBuf *out = &object->sections[section].bytes;
    if (bytes) {
        strbuf_append(out, bytes, size);
        return;
    }
    for (size_t done = 0; done < size; done += sizeof zeros)
        strbuf_append(out, zeros, size - done < sizeof zeros ? size - done : sizeof zeros);
}

void object_relocate(Object *object, SectionKind section, Relocation relocation) {
    VEC_PUSH(object_arena(object), &object->sections[section].relocations, relocation);
}

const char *section_name(SectionKind section) {
    static const char *const names[SECTION_COUNT] = {
        [SECTION_TEXT] = ".text",
        [SECTION_RODATA] = ".rodata",
        [SECTION_RELRO] = ".data.rel.ro",
        [SECTION_DATA] = ".data",
    };
    return names[section];
}

Object *object_clone(Arena *arena, const Object *object) {
    Object *copy = NEW(arena, Object);
    copy->elf = object->elf;
    for (SectionKind kind = 0; kind < SECTION_COUNT; kind++) {
        const Section *from = &object->sections[kind];
        Section *to = &copy->sections[kind];
        *to = (Section){.bytes = {.arena = arena}, .align = from->align};
        strbuf_append(&to->bytes, from->bytes.data, from->bytes.length);
        for (size_t i = 0; i < from->relocations.count; i++)
            VEC_PUSH(arena, &to->relocations, from->relocations.items[i]);
    }
    for (size_t i = 0; i < object->symbols.count; i++) {
        VEC_PUSH(arena, &copy->symbols, object->symbols.items[i]);
        VEC_LAST(&copy->symbols).name = arena_strdup(arena, object->symbols.items[i].name);
    }
    return copy;
}
