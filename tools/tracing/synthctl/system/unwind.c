// SPDX-License-Identifier: GPL-2.0
/* libdw does the unwinding. This gives it the registers and the memory of a copy. */
#include <elfutils/libdwfl.h>
#include <unistd.h>

#include "system/map_watch.h"
#include "system/mappings.h"
#include "system/unwind.h"
#include "system/user_symbols.h"
#include "util/util.h"

#define MAX_FRAMES	256
#define KEPT_SPACES	16

/* The last frame of a stack that is longer than its copy, and of one that cannot be followed */
#define FRAME_TRUNCATED		"[truncated]"
#define FRAME_INCOMPLETE	"[incomplete]"

/**
 * struct abi - the registers of one kind of program
 * @word: the size of an address
 * @nr: how many of @registers there are; 0 if its stacks are not unwound
 * @registers: perf's numbers, in the order of DWARF's
 */
struct abi {
	unsigned int word, nr;
	uint8_t registers[32];
};

/* For 64-bit programs, and for 32-bit ones. */
#if defined(__x86_64__)
#define X86(name) PERF_REG_X86_##name

static const struct abi abis[2] = {
	{
		8, 17,
		{
			X86(AX), X86(DX), X86(CX), X86(BX), X86(SI), X86(DI), X86(BP), X86(SP),
			X86(R8), X86(R9), X86(R10), X86(R11), X86(R12), X86(R13), X86(R14),
			X86(R15), X86(IP),
		},
	}, {
		4, 9,
		{
			X86(AX), X86(CX), X86(DX), X86(BX), X86(SP), X86(BP), X86(SI), X86(DI),
			X86(IP),
		},
	},
};
#elif defined(__aarch64__)
static const struct abi abis[2] = {
	{
		8, 32,
		{
			0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20,
			21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
		},
	},
};
#else
static const struct abi abis[2];
#endif

/**
 * struct space - the code of one process, as libdw has been told of it
 * @dwfl: or NULL if this is unused
 * @mappings: from which that was made
 * @nr_mappings: how many
 */
static struct space {
	Dwfl *dwfl;
	struct mapping *mappings;
	size_t nr_mappings;
} spaces[KEPT_SPACES];

/**
 * struct unwinding - the copy that is being unwound
 * @copy: the copy
 * @abi: of its program
 * @is_short: a frame needed memory that the copy does not have
 * @addresses: one within the instruction of each frame
 * @nr: how many have been found
 */
static struct unwinding {
	const struct stack_copy *copy;
	const struct abi *abi;
	bool is_short;
	uint64_t addresses[MAX_FRAMES];
	size_t nr;
} now;

/* A uretprobe has functions return to the first byte of a page of its own. */
static bool is_trampoline(uint64_t address)
{
	struct mapping mapping;

	return address && !(address % getpagesize()) &&
	       mappings_find(now.copy->pid, now.copy->time, address, &mapping) && !mapping.file &&
	       mapping.start == address && mapping.end - address == (uint64_t)getpagesize();
}

/* A function keeps its return address just below where the stack was when it was called. */
static uint64_t true_word(uint64_t address, uint64_t word)
{
	if (!now.copy->nr_calls || !is_trampoline(word))
		return word;
	for (size_t i = now.copy->nr_calls; i--;) {
		const struct probed_call *call = &now.copy->calls[i];

		if (call->sp == address || (call->sp > address && STACK_COPY_LINK))
			return call->caller;
	}
	return word;
}

static pid_t next_thread(Dwfl *dwfl, void *unused, void **thread)
{
	if (*thread)
		return 0;
	*thread = &now;
	return now.copy->tid;
}

static bool read_memory(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *unused)
{
	uint64_t sp = stack_copy_register(now.copy, STACK_COPY_SP), value = 0;

	if (address - sp > now.copy->size || now.copy->size - (address - sp) < now.abi->word) {
		now.is_short |= address > sp;
		return false;
	}
	memcpy(&value, now.copy->stack + (address - sp), now.abi->word);
	*word = true_word(address, value);
	return true;
}

static bool set_registers(Dwfl_Thread *thread, void *unused)
{
	Dwarf_Word values[countof(now.abi->registers)];

	for (unsigned int i = 0; i < now.abi->nr; i++)
		values[i] = stack_copy_register(now.copy, now.abi->registers[i]);
	dwfl_thread_state_register_pc(thread, stack_copy_register(now.copy, STACK_COPY_PC));
	return dwfl_thread_state_registers(thread, 0, now.abi->nr, values);
}

static void clear_space(struct space *space)
{
	dwfl_end(space->dwfl);
	free(space->mappings);
	*space = (struct space){};
}

/* Processes that were forked from one another share a space. */
static Dwfl *find_space(const struct stack_copy *copy)
{
	static const Dwfl_Thread_Callbacks callbacks = {
		next_thread, .memory_read = read_memory, .set_initial_registers = set_registers,
	};
	static size_t nr_made;
	struct space *space, wanted;

	map_watch_update();
	wanted.mappings = mappings_list(copy->pid, copy->time, &wanted.nr_mappings);
	for (space = spaces; space < spaces + KEPT_SPACES; space++) {
		if (space->dwfl && space->nr_mappings == wanted.nr_mappings &&
		    (!wanted.nr_mappings || !memcmp(space->mappings, wanted.mappings,
						    wanted.nr_mappings * sizeof(struct mapping)))) {
			free(wanted.mappings);
			return space->dwfl;
		}
	}
	wanted.dwfl = user_symbols_dwfl(copy->pid, copy->time);
	dwfl_attach_state(wanted.dwfl, NULL, copy->pid, &callbacks, NULL);
	space = &spaces[nr_made++ % KEPT_SPACES];
	clear_space(space);
	*space = wanted;
	return space->dwfl;
}

/* Where code has no frame information libdw tries the frame pointer, which may lead anywhere. */
static int take_frame(Dwfl_Frame *frame, void *unused)
{
	struct mapping mapping;
	Dwarf_Addr address;
	bool is_exact;

	if (now.nr == MAX_FRAMES || !dwfl_frame_pc(frame, &address, &is_exact))
		return DWARF_CB_ABORT;
	address -= !is_exact;
	if (now.nr && !mappings_find(now.copy->pid, now.copy->time, address, &mapping))
		return DWARF_CB_ABORT;
	now.addresses[now.nr++] = address;
	return DWARF_CB_OK;
}

static struct unwound name_frames(const struct stack_copy *copy, const char *ending)
{
	struct unwound frames;
	size_t names_size, sources_size;
	FILE *names = must(open_memstream(&frames.names, &names_size));
	FILE *sources = must(open_memstream(&frames.sources, &sources_size));
	bool has_source = false;

	for (size_t i = 0; i < now.nr; i++) {
		struct user_symbol symbol = user_symbol_at(copy->pid, copy->time, now.addresses[i]);
		char *name = user_symbol_text(&symbol);
		int line;
		const char *file = user_source_at(copy->pid, copy->time, now.addresses[i], &line);

		fprintf(names, "%s%.*s", i ? "\n" : "", (int)strcspn(name, "\n"), name);
		fputs(i ? "\n" : "", sources);
		if (file)
			fprintf(sources, "%.*s:%d", (int)strcspn(file, "\n"), file, line);
		has_source |= !!file;
		free(name);
	}
	if (ending) {
		fprintf(names, "\n%s", ending);
		fputs("\n", sources);
	}
	fclose(names);
	fclose(sources);
	if (!has_source) {
		free(frames.sources);
		frames.sources = NULL;
	}
	return frames;
}

struct unwound unwind(const struct stack_copy *copy)
{
	int status = -1;

	now.copy = copy;
	now.abi = &abis[copy->is_32_bit];
	now.is_short = false;
	now.nr = 0;
	if (now.abi->nr)
		status = dwfl_getthread_frames(find_space(copy), copy->tid, take_frame, NULL);
	if (!now.nr)
		now.addresses[now.nr++] = stack_copy_register(copy, STACK_COPY_PC);
	if (now.nr == MAX_FRAMES || (now.is_short && copy->size == STACK_COPY_BYTES))
		return name_frames(copy, FRAME_TRUNCATED);
	return name_frames(copy, status || now.is_short ? FRAME_INCOMPLETE : NULL);
}

void unwound_free(struct unwound *frames)
{
	free(frames->names);
	free(frames->sources);
}

void unwind_forget(void)
{
	for (size_t i = 0; i < KEPT_SPACES; i++)
		clear_space(&spaces[i]);
}
