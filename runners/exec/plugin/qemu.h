// The part of qemu's plugin interface that the plugin uses; distributions do not ship its header.
// All of it is the same from version 1 (qemu 7.2) to version 7, except how translations are
// subscribed to.
#ifndef RUNNERS_EXEC_PLUGIN_QEMU_H
#define RUNNERS_EXEC_PLUGIN_QEMU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct QemuBlock QemuBlock;
typedef struct QemuInstruction QemuInstruction;

// The start of what qemu says about itself.
typedef struct QemuInfo {
    const char *target;
    int oldest_version, version;
} QemuInfo;

enum { QEMU_NO_REGISTERS = 0, QEMU_LOADS_AND_STORES = 3 };

// From this version on, the callback for translations takes (block, data) and not (id, block).
enum { QEMU_VERSION_WITH_DATA = 7 };

typedef void QemuAnyCallback(void);
typedef void QemuOnExecute(unsigned cpu, void *data);
typedef void QemuOnAccess(unsigned cpu, uint32_t access, uint64_t address, void *data);

// Older versions have no third parameter, which both hosts' calling conventions tolerate.
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, QemuAnyCallback *callback, void *data);
void qemu_plugin_register_vcpu_insn_exec_cb(QemuInstruction *instruction, QemuOnExecute *callback,
                                            int registers, void *data);
void qemu_plugin_register_vcpu_mem_cb(QemuInstruction *instruction, QemuOnAccess *callback,
                                      int registers, int accesses, void *data);
size_t qemu_plugin_tb_n_insns(const QemuBlock *block);
QemuInstruction *qemu_plugin_tb_get_insn(const QemuBlock *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const QemuInstruction *instruction);
size_t qemu_plugin_insn_size(const QemuInstruction *instruction);
bool qemu_plugin_mem_is_store(uint32_t access);

// What qemu looks for in a plugin.
extern int qemu_plugin_version;
int qemu_plugin_install(uint64_t id, const QemuInfo *info, int argc, char **argv);

#endif
