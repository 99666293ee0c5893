// The metadata that the IR keeps: TBAA tags, invariant loads and profile counts. Leaving any of it
// out is sound, so a form that we do not know is dropped.
#include "ir/llvm/import/importer.h"

#include <string.h>

// The operands of a node. Some may be NULL.
typedef struct MetadataNode {
    LLVMValueRef *operands;
    unsigned count;
} MetadataNode;

static MetadataNode read_node(Importer *importer, LLVMValueRef value) {
    if (!value || !LLVMIsAMDNode(value))
        return (MetadataNode){0};
    MetadataNode node = {.count = LLVMGetMDNodeNumOperands(value)};
    node.operands = NEW_ARRAY(importer->scratch, LLVMValueRef, node.count);
    LLVMGetMDNodeOperands(value, node.operands);
    return node;
}

static const char *string_at(Importer *importer, MetadataNode node, unsigned index) {
    if (index >= node.count || !node.operands[index])
        return NULL;
    unsigned length;
    const char *text = LLVMGetMDString(node.operands[index], &length);
    return text ? arena_strndup(importer->module->arena, text, length) : NULL;
}

static bool number_at(MetadataNode node, unsigned index, uint64_t *number) {
    LLVMValueRef operand = index < node.count ? node.operands[index] : NULL;
    if (!operand || !LLVMIsAConstantInt(operand) || LLVMGetIntTypeWidth(LLVMTypeOf(operand)) > 64)
        return false;
    *number = LLVMConstIntGetZExtValue(operand);
    return true;
}

static bool node_is(Importer *importer, MetadataNode node, const char *kind) {
    const char *first = string_at(importer, node, 0);
    return first && strcmp(first, kind) == 0;
}

static unsigned kind_id(Importer *importer, const char *kind) {
    return LLVMGetMDKindIDInContext(importer->context, kind, (unsigned)strlen(kind));
}

typedef struct KnownTbaaType {
    const TbaaType *type; // NULL while it is being read, and if it is dropped
    unsigned height;
} KnownTbaaType;

// A type node is a name, and pairs of a member and its offset. A scalar may lack the offset.
static KnownTbaaType import_tbaa_type(Importer *importer, LLVMValueRef source, unsigned depth) {
    KnownTbaaType dropped = {0};
    if (!source || !LLVMIsAMDNode(source) || depth > IMPORT_MAX_NESTING)
        return dropped;
    KnownTbaaType *known = map_get_pointer(&importer->tag_types, source);
    if (known)
        return *known;
    known = NEW(importer->scratch, KnownTbaaType);
    map_set_pointer(&importer->tag_types, source, known);

    MetadataNode node = read_node(importer, source);
    const char *name = node.count ? string_at(importer, node, 0) : "";
    if (!name)
        return dropped;
    size_t count = node.count / 2;
    TagMember *members = NEW_ARRAY(importer->module->arena, TagMember, count);
    for (unsigned i = 0; i < count; i++) {
        KnownTbaaType member = import_tbaa_type(importer, node.operands[2 * i + 1], depth + 1);
        if (!member.type || member.height >= IMPORT_MAX_NESTING ||
            (node.count > 2 && !number_at(node, 2 * i + 2, &members[i].offset)))
            return dropped;
        members[i].type = member.type;
        known->height = member.height >= known->height ? member.height + 1 : known->height;
    }
    TbaaType *type = NEW(importer->module->arena, TbaaType);
    *type = (TbaaType){.name = name, .members = members, .member_count = count};
    known->type = type;
    return *known;
}

static const TbaaTag *import_tag(Importer *importer, LLVMValueRef source) {
    TbaaTag *tag = map_get_pointer(&importer->tags, source);
    if (!tag) {
        tag = NEW(importer->module->arena, TbaaTag);
        map_set_pointer(&importer->tags, source, tag);
        MetadataNode node = read_node(importer, source);
        if (number_at(node, 2, &tag->offset)) {
            tag->base = import_tbaa_type(importer, node.operands[0], 0).type;
            tag->access = import_tbaa_type(importer, node.operands[1], 0).type;
        }
    }
    return tag->base && tag->access ? tag : NULL;
}

static uint32_t *import_weights(Importer *importer, MetadataNode node, size_t count) {
    if (!node_is(importer, node, "branch_weights") || node.count <= count)
        return NULL;
    uint32_t *weights = NEW_ARRAY(importer->module->arena, uint32_t, count);
    // The weights come last, after an optional string that tells their origin.
    for (size_t i = 0; i < count; i++) {
        uint64_t weight;
        if (!number_at(node, (unsigned)(node.count - count + i), &weight))
            return NULL;
        weights[i] = weight > UINT32_MAX ? UINT32_MAX : (uint32_t)weight;
    }
    return weights;
}

void import_attachments(Importer *importer, LLVMValueRef source, Inst *inst) {
    if (!LLVMHasMetadata(source))
        return;
    if (inst->op == OP_BRANCH || inst->op == OP_SWITCH) {
        MetadataNode profile =
            read_node(importer, LLVMGetMetadata(source, kind_id(importer, "prof")));
        inst->weights = import_weights(importer, profile, inst->block_count);
        return;
    }
    LLVMValueRef tag = LLVMGetMetadata(source, kind_id(importer, "tbaa"));
    if (tag)
        inst->tag = import_tag(importer, tag);
    if (inst->op == OP_LOAD && LLVMGetMetadata(source, kind_id(importer, "invariant.load")))
        inst->flags |= FLAG_INVARIANT;
}

uint64_t import_entry_count(Importer *importer, LLVMValueRef function) {
    uint64_t entry_count = 0;
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMMetadataRef attached = LLVMValueMetadataEntriesGetMetadata(entries, i);
        MetadataNode node = read_node(importer, LLVMMetadataAsValue(importer->context, attached));
        if (node_is(importer, node, "function_entry_count"))
            number_at(node, 1, &entry_count);
    }
    LLVMDisposeValueMetadataEntries(entries);
    return entry_count;
}
