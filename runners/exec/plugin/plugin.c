// A TCG plugin that counts what each instruction in the guest's text window does during one run.
// It is a shared object of its own, loaded into qemu. The runtime is not instrumented, so its timer
// and its waiting for the host leave no trace in the counts.
#include "runners/exec/guest/protocol.h"
#include "runners/exec/plugin/qemu.h"
#include "runners/exec/plugin/records.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Jump Jump;
struct Jump {
    Jump *next;
    uint64_t target, count;
};

// One translation of one instruction. It lasts as long as qemu does.
typedef struct Translation Translation;
struct Translation {
    Translation *next_executed;
    uint64_t address, end;
    Counts counts;
    Jump *jumps;
};

// qemu gives older plugins no other place for their state. The guest has one thread.
static struct {
    FILE *output;
    uint64_t enter, leave;
    bool running;
    Translation *executed; // in this run
    Translation *current;
    bool loaded, stored; // by `current`
} plugin;

int qemu_plugin_version;

static uint64_t setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void claim_version(void) {
    qemu_plugin_version = (int)setting(PLUGIN_VERSION_VARIABLE);
}

static void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

static void count_jump(Translation *from, uint64_t target) {
    Jump *jump = from->jumps;
    while (jump && jump->target != target)
        jump = jump->next;
    if (!jump) {
        jump = allocate(sizeof *jump);
        *jump = (Jump){.next = from->jumps, .target = target};
        from->jumps = jump;
    }
    jump->count++;
}

static void on_execute(unsigned cpu, void *data) {
    (void)cpu;
    Translation *site = data;
    if (site->counts.instructions++ == 0) {
        site->next_executed = plugin.executed;
        plugin.executed = site;
    }
    if (plugin.current && plugin.current->end != site->address)
        count_jump(plugin.current, site->address);
    plugin.current = site;
    plugin.loaded = plugin.stored = false;
}

static void on_access(unsigned cpu, uint32_t access, uint64_t address, void *data) {
    (void)cpu;
    Translation *site = data;
    bool store = qemu_plugin_mem_is_store(access);
    bool *counted = store ? &plugin.stored : &plugin.loaded;
    if (site != plugin.current || *counted)
        return;
    *counted = true;
    if (address - GUEST_STACK < GUEST_STACK_SIZE)
        ++*(store ? &site->counts.stack_stores : &site->counts.stack_loads);
    else if (address - GUEST_REQUEST < GUEST_REQUEST_SIZE) // where the linker puts constants
        site->counts.constant_loads += !store;
}

static void write_record(CountRecord record) {
    if (fwrite(&record, sizeof record, 1, plugin.output) != 1)
        abort();
}

static void on_enter(unsigned cpu, void *data) {
    (void)cpu, (void)data;
    plugin.running = true;
}

// A run whose time ends just as it returns comes here twice.
static void on_leave(unsigned cpu, void *data) {
    (void)cpu, (void)data;
    if (!plugin.running)
        return;
    for (Translation *site = plugin.executed; site; site = site->next_executed) {
        write_record((CountRecord){.address = site->address, .counts = site->counts});
        site->counts = (Counts){0};
        for (Jump *jump; (jump = site->jumps); free(jump)) {
            write_record((CountRecord){site->address, jump->target, {.instructions = jump->count}});
            site->jumps = jump->next;
        }
    }
    write_record((CountRecord){0});
    if (fflush(plugin.output) != 0)
        abort();
    plugin.executed = plugin.current = NULL;
    plugin.running = false;
}

static void instrument(QemuInstruction *instruction) {
    uint64_t address = qemu_plugin_insn_vaddr(instruction);
    if (address == plugin.enter || address == plugin.leave)
        qemu_plugin_register_vcpu_insn_exec_cb(
            instruction, address == plugin.enter ? on_enter : on_leave, QEMU_NO_REGISTERS, NULL);
    if (address - GUEST_TEXT >= GUEST_TEXT_SIZE)
        return;
    Translation *site = allocate(sizeof *site);
    *site = (Translation){.address = address, .end = address + qemu_plugin_insn_size(instruction)};
    qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_execute, QEMU_NO_REGISTERS, site);
    qemu_plugin_register_vcpu_mem_cb(instruction, on_access, QEMU_NO_REGISTERS,
                                     QEMU_LOADS_AND_STORES, site);
}

static void on_translate(QemuBlock *block, void *data) {
    (void)data;
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++)
        instrument(qemu_plugin_tb_get_insn(block, i));
}

static void on_translate_with_id(uint64_t id, QemuBlock *block) {
    (void)id;
    on_translate(block, NULL);
}

int qemu_plugin_install(uint64_t id, const QemuInfo *info, int argc, char **argv) {
    (void)argc, (void)argv;
    plugin.output = fdopen((int)setting(PLUGIN_OUTPUT_VARIABLE), "a");
    plugin.enter = setting(PLUGIN_ENTER_VARIABLE);
    plugin.leave = setting(PLUGIN_LEAVE_VARIABLE);
    qemu_plugin_register_vcpu_tb_trans_cb(id,
                                          info->version >= QEMU_VERSION_WITH_DATA
                                              ? (QemuAnyCallback *)on_translate
                                              : (QemuAnyCallback *)on_translate_with_id,
                                          NULL);
    return plugin.output ? 0 : 1;
}
