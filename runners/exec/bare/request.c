// From jobs to steps. Each run sets up all the memory that it can reach, so nothing that an earlier
// run did can show. Mappings change only when a run needs other sizes than the last one did.
#include "runners/exec/bare/exchange.h"

#include "runners/exec/bare/abi.h"
#include "support/bits.h"

#include <sys/mman.h>

enum {
    // Small enough to stay in the cache, large enough that waking the guest costs nothing.
    REQUEST_TARGET_SIZE = 512 << 10,
    OBJECT_SIZE_LIMIT = GUEST_OBJECT_STRIDE / 2,
    // Otherwise a read of a slot that was never written finds what the baseline's run left there.
    STACK_JUNK_SIZE = 2048,
    READ_WRITE = PROT_READ | PROT_WRITE,
};

// A job after linking.
typedef struct Loaded {
    Job *job;
    Linked linked;
    Map addresses;                    // from a name to its entry in linked.addresses
    const uint64_t *global_addresses; // of the module's visible globals, in order
} Loaded;

void request_begin(Exchange *exchange) {
    exchange->guest->request.used = sizeof(RequestHeader);
    if (exchange->guest->plugin)
        counter_reset(exchange->guest->plugin);
}

bool request_is_full(const Exchange *exchange) {
    return exchange->guest->request.used + exchange->steps.count * sizeof(GuestStep) >
           REQUEST_TARGET_SIZE;
}

static void add_step(Exchange *exchange, GuestStepKind kind, uint64_t address, uint64_t size,
                     uint64_t operand) {
    if (size || kind == STEP_CALL || kind == STEP_REPORT)
        VEC_PUSH(exchange->scratch, &exchange->steps, (GuestStep){kind, address, size, operand});
}

// There is room: check_inputs has seen to that.
static uint64_t send_bytes(Exchange *exchange, const void *bytes, size_t size) {
    Window *request = &exchange->guest->request;
    uint64_t address = window_take(request, size, 8);
    if (size)
        memcpy(window_at(request, address), bytes, size);
    return address;
}

static void add_copy(Exchange *exchange, uint64_t address, const void *bytes, size_t size) {
    add_step(exchange, STEP_COPY, address, size, send_bytes(exchange, bytes, size));
}

void request_finish(Exchange *exchange) {
    size_t count = exchange->steps.count;
    RequestHeader header = {send_bytes(exchange, exchange->steps.items, count * sizeof(GuestStep)),
                            count};
    memcpy(exchange->guest->request.bytes, &header, sizeof header);
}

static void protect_region(Exchange *exchange, Region *region, uint64_t address, int protection) {
    if (region->protection != protection)
        add_step(exchange, STEP_PROTECT, address, region->size, (uint64_t)protection);
    region->protection = protection;
}

// Leaves exactly the pages that hold `size` bytes mapped, and writable.
static void fit_region(Exchange *exchange, Region *region, uint64_t address, uint64_t size) {
    size = align_up(size, GUEST_PAGE_SIZE);
    protect_region(exchange, region, address, READ_WRITE);
    if (size > region->size)
        add_step(exchange, STEP_MAP, address + region->size, size - region->size, 0);
    else
        add_step(exchange, STEP_UNMAP, address + size, region->size - size, 0);
    region->size = size;
}

static uint64_t address_of_name(const Loaded *loaded, const char *name) {
    return *(const uint64_t *)map_get_string(&loaded->addresses, name);
}

static uint64_t address_of_object(const Loaded *loaded, const Input *input, size_t index) {
    const InputObject *object = &input->objects.items[index];
    if (object->global)
        return address_of_name(loaded, object->global);
    // No region reaches the second half of a slot.
    uint64_t unmapped = object->protection == MEMORY_UNMAPPED ? GUEST_OBJECT_STRIDE / 2 : 0;
    return object_slot_address(index) + unmapped + input_object_page_offset(object);
}

static uint64_t bits_of_value(const Loaded *loaded, const Input *input, InputValue value) {
    return value.bits + (value.points ? address_of_object(loaded, input, value.object) : 0);
}

static void set_up_globals(Exchange *exchange, const Linked *linked) {
    fit_region(exchange, &exchange->guest->data, GUEST_DATA, linked->data_size);
    add_step(exchange, STEP_COPY, GUEST_DATA, linked->data_image_size, linked->data_image);
    add_step(exchange, STEP_FILL, GUEST_DATA + linked->data_image_size,
             exchange->guest->data.size - linked->data_image_size, 0);
}

static void set_up_object(Exchange *exchange, const Loaded *loaded, const Input *input,
                          size_t index) {
    const InputObject *object = &input->objects.items[index];
    if (!object->global && object->protection == MEMORY_UNMAPPED)
        return;
    uint64_t address = address_of_object(loaded, input, index), slot = object_slot_address(index);
    Region *region = &exchange->guest->objects[index];
    if (!object->global) {
        fit_region(exchange, region, slot, object->size);
        add_step(exchange, STEP_FILL, object->ends_at_guard ? slot : slot + object->size,
                 region->size - object->size, JUNK & 0xff);
    }
    if (object->bytes)
        add_copy(exchange, address, object->bytes, object->size);
    else if (!object->global)
        add_step(exchange, STEP_FILL, address, object->size, 0);
    for (size_t i = 0; i < object->pointers.count; i++) {
        const InputPointer *pointer = &object->pointers.items[i];
        uint64_t bits = bits_of_value(loaded, input, pointer->value);
        add_copy(exchange, address + pointer->offset, &bits, sizeof bits);
    }
    if (!object->global && object->protection == MEMORY_READ_ONLY)
        protect_region(exchange, region, slot, PROT_READ);
}

static void add_call(Exchange *exchange, const Loaded *loaded, Run *run, bool continues_job) {
    const Input *input = &run->job->inputs[run->input];
    size_t count = input->arguments.count;
    uint64_t *arguments = NEW_ARRAY(exchange->scratch, uint64_t, count);
    uint64_t *stack = NEW_ARRAY(exchange->scratch, uint64_t, count);
    for (size_t i = 0; i < count; i++)
        arguments[i] = bits_of_value(loaded, input, input->arguments.items[i]);
    GuestCall call = {.entry = address_of_name(loaded, input->function),
                      .ticks = run->job->cpu_milliseconds / TICK_MILLISECONDS + 2,
                      .continues_job = continues_job};
    size_t stack_size =
        sizeof *stack * abi_pass_arguments(exchange->guest->platform, run->function,
                                           run->job->from_c, arguments, &call, stack);
    call.stack_pointer = GUEST_STACK + GUEST_STACK_SIZE - align_up(stack_size, 16);
    run->stack_pointer = call.stack_pointer;
    add_step(exchange, STEP_FILL, call.stack_pointer - STACK_JUNK_SIZE, STACK_JUNK_SIZE,
             JUNK & 0xff);
    add_copy(exchange, call.stack_pointer, stack, stack_size);
    add_step(exchange, STEP_CALL, send_bytes(exchange, &call, sizeof call), 0, 0);
    exchange->cpu_seconds += (double)(call.ticks * TICK_MILLISECONDS) / 1000;
}

static void observe(Exchange *exchange, Run *run, const char *global, uint64_t address,
                    uint64_t size) {
    VEC_PUSH(exchange->results, &run->observation->objects,
             (ObservedObject){.global = global, .address = address, .contents.size = size});
    run->saved_size += size;
    GuestStep *last = &VEC_LAST(&exchange->steps);
    if (last->kind == STEP_SAVE && last->address + last->size == address)
        last->size += size;
    else
        add_step(exchange, STEP_SAVE, address, size, 0);
}

static void observe_memory(Exchange *exchange, const Loaded *loaded, Run *run) {
    const Input *input = &run->job->inputs[run->input];
    const Module *module = run->job->module;
    Map given = {.arena = exchange->scratch};
    size_t most = run->observation->objects.capacity = input->objects.count + module->globals.count;
    run->observation->objects.items =
        arena_alloc_raw(exchange->results, most * sizeof(ObservedObject));
    for (size_t i = 0; i < input->objects.count; i++) {
        const InputObject *object = &input->objects.items[i];
        bool writable = object->global || object->protection == MEMORY_WRITABLE;
        observe(exchange, run, object->global, address_of_object(loaded, input, i),
                writable ? object->size : 0);
        if (object->global)
            map_set_string(&given, object->global, object);
    }
    const uint64_t *address = loaded->global_addresses;
    for (size_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        if (!global->internal && !map_get_string(&given, global->value.name))
            observe(exchange, run, global->value.name, *address,
                    global->constant ? 0 : global->memory_type->size);
        address += !global->internal;
    }
}

static void add_run(Exchange *exchange, const Loaded *loaded, size_t index, bool continues_job) {
    const Input *input = &loaded->job->inputs[index];
    Run run = {.job = loaded->job,
               .input = index,
               .functions = loaded->linked.functions,
               .function = module_find_function(loaded->job->module, input->function),
               .observation = NEW(exchange->results, Observation)};
    set_up_globals(exchange, &loaded->linked);
    for (size_t i = 0; i < input->objects.count; i++)
        set_up_object(exchange, loaded, input, i);
    add_call(exchange, loaded, &run, continues_job);
    observe_memory(exchange, loaded, &run);
    add_step(exchange, STEP_REPORT, 0, 0, exchange->runs.count);
    VEC_PUSH(exchange->scratch, &exchange->runs, run);
}

static bool load(Exchange *exchange, Loaded *loaded, Error *error) {
    Arena *arena = exchange->scratch;
    const Job *job = loaded->job;
    StringVec wanted = {0};
    for (size_t i = 0; i < job->input_count; i++) {
        const Input *input = &job->inputs[i];
        VEC_PUSH(arena, &wanted, input->function);
        for (size_t k = 0; k < input->objects.count; k++)
            if (input->objects.items[k].global)
                VEC_PUSH(arena, &wanted, input->objects.items[k].global);
    }
    size_t first_global = wanted.count;
    for (size_t i = 0; i < job->module->globals.count; i++)
        if (!job->module->globals.items[i]->internal)
            VEC_PUSH(arena, &wanted, job->module->globals.items[i]->value.name);

    LinkInputs inputs = {.program = job->unit,
                         .prefix = job->prefix ? job->prefix : "",
                         .models = job->models,
                         .runtime = exchange->guest->runtime,
                         .helpers = &exchange->guest->helpers,
                         .text = &exchange->guest->text,
                         .constants = &exchange->guest->request,
                         .data_address = GUEST_DATA,
                         .base = GUEST_THREAD,
                         .listing = exchange->guest->plugin ? exchange->results : NULL};
    if (!link_program(arena, &inputs, &wanted, &loaded->linked, error))
        return false;
    for (size_t i = 0; i < wanted.count; i++)
        map_set_string(&loaded->addresses, wanted.items[i], &loaded->linked.addresses[i]);
    loaded->global_addresses = &loaded->linked.addresses[first_global];
    return true;
}

// A global that is not where the module says would make the runtime itself trap.
static bool check_global(const Loaded *loaded, const char *name, uint64_t size, Error *error) {
    uint64_t offset = address_of_name(loaded, name) - GUEST_DATA, room = loaded->linked.data_size;
    return !size || (offset <= room && size <= room - offset) ||
           error_set(error, ERROR_UNSUPPORTED, "'%s' does not lie in writable data", name);
}

// Adds an upper bound on what the input takes of the request to `*size`.
static bool check_input(const Loaded *loaded, const Input *input, uint64_t *size, Error *error) {
    const Module *module = loaded->job->module;
    const Function *function = module_find_function(module, input->function);
    if (!function || function->param_count != input->arguments.count)
        return error_set(error, ERROR_INPUT, "an input does not fit @%s", input->function);
    if (input->objects.count > GUEST_OBJECT_SLOTS)
        return error_set(error, ERROR_UNSUPPORTED, "an input has more than %d objects",
                         GUEST_OBJECT_SLOTS);
    enum { STEPS_EACH = 10 };
    *size += sizeof(GuestCall) + sizeof(uint64_t) * input->arguments.count +
             sizeof(GuestStep) * (STEPS_EACH * (1 + input->objects.count) + module->globals.count);
    for (size_t i = 0; i < input->objects.count; i++) {
        const InputObject *object = &input->objects.items[i];
        if (object->size >= OBJECT_SIZE_LIMIT)
            return error_set(error, ERROR_UNSUPPORTED, "an input object has %d MiB or more",
                             OBJECT_SIZE_LIMIT >> 20);
        if (object->global && !check_global(loaded, object->global, object->size, error))
            return false;
        *size +=
            (object->bytes ? object->size : 0) + object->pointers.count * 2 * sizeof(GuestStep);
    }
    return true;
}

static bool check_inputs(const Exchange *exchange, const Loaded *loaded, Error *error) {
    const Job *job = loaded->job;
    for (size_t i = 0; i < job->module->globals.count; i++) {
        const Global *global = job->module->globals.items[i];
        if (!global->internal && !global->constant &&
            !check_global(loaded, global->value.name, global->memory_type->size, error))
            return false;
    }
    uint64_t size = exchange->guest->request.used + exchange->steps.count * sizeof(GuestStep);
    for (size_t i = 0; i < job->input_count; i++)
        if (!check_input(loaded, &job->inputs[i], &size, error))
            return false;
    return size <= GUEST_REQUEST_SIZE ||
           error_set(error, ERROR_UNSUPPORTED, "the data and inputs take more than %d MiB",
                     GUEST_REQUEST_SIZE >> 20);
}

void request_add_job(Exchange *exchange, Job *job, size_t first, size_t end) {
    Loaded loaded = {.job = job, .addresses = {.arena = exchange->scratch}};
    uint64_t used = exchange->guest->request.used;
    Error error;
    bool is_linked = load(exchange, &loaded, &error);
    if (!is_linked || !check_inputs(exchange, &loaded, &error)) {
        job->problem = arena_strdup(exchange->results, error.message);
        job->is_unlinkable = !is_linked;
        exchange->guest->request.used = used;
        return;
    }
    for (size_t i = first; i < end; i++)
        add_run(exchange, &loaded, i, i > first);
}
