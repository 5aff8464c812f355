// SPDX-License-Identifier: GPL-2.0
/* The rest of env.h: one task, two clocks, and an instance with no trace buffer */
#include "world.h"

__thread u64 world_now;
static const char world_comm[HIST_COMM_SIZE] = "tester";
int hist_pollers;

static u64 nanoseconds(void)
{
	return world_now;
}

static u64 ticks(void)
{
	return world_now / 10;
}

hist_clock_t hist_clock_find(const char *name, bool *in_ns)
{
	*in_ns = !strcmp(name, "global");
	return *in_ns ? nanoseconds : !strcmp(name, "counter") ? ticks : NULL;
}

u32 hist_next_stamp(void)
{
	static __thread u32 stamps;

	return ++stamps * nr_cpu_ids + shim_cpu;
}

void hist_unwind_user(unsigned long *stack)
{
	hist_unwind(NULL, stack, HIST_MAX_USER_DEPTH);
	stack[HIST_MAX_USER_DEPTH] = HIST_CUT_FRAME;
}

void hist_unwind(const struct hist_event *event, unsigned long *stack, unsigned int depth)
{
	stack[0] = depth;
	for (unsigned long i = 1; i <= depth; i++)
		stack[i] = i << 12;
}

const char *hist_task_comm(void)
{
	return world_comm;
}

u64 hist_task_tgid(void)
{
	return 100;
}

u64 hist_task_cgroup(void)
{
	return 200;
}

unsigned long hist_symbol_address(const char *name)
{
	return strcmp(name, "known") ? 0 : KNOWN_START;
}

bool hist_symbol_range(unsigned long address, unsigned long *first, unsigned long *size)
{
	*first = KNOWN_START;
	*size = KNOWN_SIZE;
	return address - KNOWN_START < KNOWN_SIZE;
}

bool hist_strings_readable(void)
{
	return true;
}

/* Only a null pointer cannot be read, and there is no user space. */
char *hist_string_get(unsigned long address, bool is_user)
{
	return address && !is_user ? strndup((const char *)address, HIST_MAX_PEEK - 1) : NULL;
}

void hist_string_put(char *string)
{
	free(string);
}

const char *hist_syscall_name(u64 number)
{
	return "sys_any";
}

/* The peak is the last row's maximum, where the kernel keeps that of all rows. */
int hist_snapshot_start(struct hist *hist, struct hist_error *error)
{
	hist->peak = kzalloc((1 + hist->spec->layout.trackers_at) * sizeof(u64), GFP_KERNEL);
	return hist->peak ? 0 : -ENOMEM;
}

void hist_snapshot_stop(struct hist *hist)
{
	kfree(hist->peak);
}

void hist_snapshot_offer(struct hist *hist, u64 value, const u64 *key)
{
	hist->peak[0] = value;
	memcpy(hist->peak + 1, key, hist->spec->layout.trackers_at * sizeof(u64));
}

bool hist_snapshot_read(struct hist *hist, u64 *peak)
{
	memcpy(peak, hist->peak, (1 + hist->spec->layout.trackers_at) * sizeof(u64));
	return peak[0];
}

void hist_wake_readers(void) { }
void hist_instance_set_clock(struct hist_instance *instance, const char *name) { }
void hist_instance_hold(struct hist *hist) { }
void hist_instance_release(struct hist *hist) { }
