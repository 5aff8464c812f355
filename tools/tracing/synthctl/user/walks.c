// SPDX-License-Identifier: GPL-2.0
/* The code of a process cannot be read from a sample, so its mappings tell what may be code. */
#include <asm/perf_regs.h>
#include <sys/uio.h>

#include "system/mappings.h"
#include "user/walks.h"
#include "util/util.h"

/* The registers of a sample, which it has in the order of their numbers. */
#if defined(__x86_64__)
#define REGISTERS	(BIT(PERF_REG_X86_BP) | BIT(PERF_REG_X86_SP) | BIT(PERF_REG_X86_IP))
#define KEEPS_TOP	true
#define ADDRESS_MASK	U64_MAX
enum { FP, SP, IP, NR_REGISTERS, LINK = -1 };
#elif defined(__aarch64__)
#define REGISTERS	GENMASK_ULL(PERF_REG_ARM64_PC, PERF_REG_ARM64_X29)
#define KEEPS_TOP	false
#define ADDRESS_MASK	(BIT_ULL(48) - 1)
enum { FP, LINK, SP, IP, NR_REGISTERS };
#else
/* perf refuses to sample no register at all. */
#define REGISTERS	0
#define KEEPS_TOP	false
#define ADDRESS_MASK	U64_MAX
enum { FP, SP, IP, NR_REGISTERS, LINK = -1 };
#endif

#define RECORD_BYTES (2 * sizeof(u64))

/**
 * struct walker - a walk and its memory
 * @walk: the walk
 * @pid: the process
 * @time: when its stack was as it is read here
 * @copy: the top of that stack
 * @size: how many bytes @copy has
 * @beyond: the address of the first record that is not in @copy
 * @rest: the return addresses of that record and of those after it
 * @nr_rest: how many they are
 * @is_cut: perf had no room for more
 */
struct walker {
	struct hist_user_walk walk;
	pid_t pid;
	u64 time;
	const char *copy;
	u64 size, beyond;
	const u64 *rest;
	u64 nr_rest;
	bool is_cut;
};

struct perf_event_attr walk_attributes(unsigned int event_id)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_TRACEPOINT, .config = event_id, .sample_period = 1,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD |
			       PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER |
			       PERF_SAMPLE_STACK_USER,
		.exclude_callchain_kernel = 1,
		.sample_regs_user = REGISTERS, .sample_stack_user = WALK_COPY_BYTES,
		.use_clockid = 1, .clockid = CLOCK_MONOTONIC,
	};
}

static struct walk *new_walk(pid_t pid, const u64 *words, u32 nr)
{
	struct walk *walk = must(malloc(struct_size(walk, words, nr)));

	*walk = (struct walk){ pid, nr };
	for (u32 i = 0; i < nr; i++)
		walk->words[i] = words[i];
	return walk;
}

struct walk *walk_copy(const struct walk *walk)
{
	return new_walk(walk->pid, walk->words, walk->nr);
}

static bool may_return(struct hist_user_walk *walk, u64 address)
{
	const struct walker *walker = container_of(walk, struct walker, walk);
	struct mapping mapping;

	return mappings_find(walker->pid, walker->time, address, &mapping);
}

static struct walk *finish(struct walker *walker)
{
	struct hist_user_walk *walk = &walker->walk;

	walk->may_return = may_return;
	walk->mask = ADDRESS_MASK;
	walk->keeps_top = KEEPS_TOP && !walk->is_narrow;
	hist_walk_user_stack(walk);
	if (walker->is_cut && walk->next == walker->beyond + walker->nr_rest * RECORD_BYTES)
		walk->words[walk->nr++] = (u64)HIST_WORD_CUT << HIST_KIND_SHIFT;
	return new_walk(walker->pid, walk->words, walk->nr);
}

/* The records beyond the copy are made up as neighbours, from the chain that perf has found. */
static bool read_sample(struct hist_user_walk *walk, u64 address, void *to, size_t size)
{
	const struct walker *walker = container_of(walk, struct walker, walk);
	u64 offset = address - walk->sp, index = (address - walker->beyond) / RECORD_BYTES;

	if (offset < walker->size && size <= walker->size - offset) {
		memcpy(to, walker->copy + offset, size);
		return true;
	}
	if (size != RECORD_BYTES || index >= walker->nr_rest ||
	    address != walker->beyond + index * RECORD_BYTES)
		return false;
	memcpy(to, (u64[]){ address + RECORD_BYTES, walker->rest[index] }, size);
	return true;
}

/* Uses what is left of @chain after the records in the copy, if it agrees with those. */
static bool join_chain(struct walker *walker, const u64 *chain, u64 nr)
{
	u64 record[2], at = walker->walk.fp;

	for (; nr && read_sample(&walker->walk, at, record, sizeof(record)); nr--, chain++) {
		if (record[0] <= at || (record[1] ^ *chain) & ADDRESS_MASK)
			return false;
		at = record[0];
	}
	walker->beyond = at;
	walker->rest = chain;
	walker->nr_rest = nr;
	return true;
}

/*
 * perf's chain begins with a mark and the instruction pointer. At a uprobe on the entry of a
 * function, newer kernels then give the return address at the top of the stack.
 */
static void use_chain(struct walker *walker, const struct walk_sample *sample)
{
	const u64 *chain = sample->chain + 2;
	bool may_be_entry;
	u64 top;

	if (sample->nr_chain <= 2 || walker->walk.is_narrow)
		return;
	walker->is_cut = sample->nr_chain > PERF_MAX_STACK_DEPTH;
	may_be_entry = read_sample(&walker->walk, walker->walk.sp, &top, sizeof(top)) &&
		       top == *chain;
	if (!may_be_entry || !join_chain(walker, chain + 1, sample->nr_chain - 3))
		walker->is_cut &= join_chain(walker, chain, sample->nr_chain - 2);
}

struct walk *walk_of_sample(const struct walk_sample *sample)
{
	const u64 *abi = sample->chain + sample->nr_chain, *registers = abi + 1;
	const u64 *room = registers + NR_REGISTERS;
	struct walker walker;

	if (!*abi || !registers[IP])
		return new_walk(sample->pid, NULL, 0);
	walker = (struct walker){
		{ read_sample, .ip = registers[IP], registers[SP], registers[FP],
		  LINK < 0 ? 0 : registers[LINK], .is_narrow = *abi == PERF_SAMPLE_REGS_ABI_32 },
		sample->pid, sample->time, (const char *)(room + 1),
		*room ? room[1 + *room / sizeof(*room)] : 0,
	};
	/* A process that is ending has given up its memory, and is all in the kernel. */
	if (!walker.size && !sample->nr_chain)
		return new_walk(sample->pid, NULL, 0);
	use_chain(&walker, sample);
	return finish(&walker);
}

static bool read_process(struct hist_user_walk *walk, u64 address, void *to, size_t size)
{
	struct iovec local = { to, size }, remote = { (void *)(uintptr_t)address, size };

	return process_vm_readv(container_of(walk, struct walker, walk)->pid, &local, 1, &remote, 1,
				0) == (ssize_t)size;
}

struct walk *walk_of_process(pid_t pid, u64 ip, u64 sp, u64 fp, bool is_narrow)
{
	return finish(&(struct walker){
		{ read_process, .ip = ip, sp, fp, .is_narrow = is_narrow }, pid, local_clock(),
	});
}
