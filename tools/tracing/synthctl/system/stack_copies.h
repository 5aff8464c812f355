/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Copies of threads' registers and of the tops of their user stacks, which perf makes when a thread
 * leaves its CPU and when a timer interrupts it. Only the few that turn out to matter are unwound,
 * by system/unwind.h. Any thread may call these functions.
 */
#ifndef SYSTEM_STACK_COPIES_H
#define SYSTEM_STACK_COPIES_H

#include <asm/perf_regs.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Many programs keep a buffer of 16 KiB on the stack while they read. */
#define STACK_COPY_BYTES 32768

/*
 * The registers that are copied, as bits of perf's numbers; and the numbers of three of them. The
 * last is 0 where a call pushes its return address.
 */
#if defined(__x86_64__)
#define STACK_COPY_REGISTERS	0xff01ffULL
#define STACK_COPY_SP		PERF_REG_X86_SP
#define STACK_COPY_PC		PERF_REG_X86_IP
#define STACK_COPY_LINK		0
#elif defined(__aarch64__)
#define STACK_COPY_REGISTERS	0x1ffffffffULL
#define STACK_COPY_SP		PERF_REG_ARM64_SP
#define STACK_COPY_PC		PERF_REG_ARM64_PC
#define STACK_COPY_LINK		PERF_REG_ARM64_LR
#else
#define STACK_COPY_REGISTERS	0ULL
#define STACK_COPY_SP		0
#define STACK_COPY_PC		0
#define STACK_COPY_LINK		0
#endif

enum copy_cause { COPY_AT_SWITCH, COPY_AT_TIMER, NR_COPY_CAUSES };

/**
 * struct probed_call - a call whose return address a uretprobe replaces on the stack
 * @time: when it began
 * @sp: the stack pointer then
 * @caller: the true return address
 */
struct probed_call {
	uint64_t time, sp, caller;
};

/**
 * struct stack_copy - one thread at one moment
 * @time: of CLOCK_MONOTONIC
 * @pid: its process, in our pid namespace
 * @tid: its id there
 * @cause: why the copy was made
 * @is_32_bit: its program is one
 * @registers: those of %STACK_COPY_REGISTERS, in the order of their numbers
 * @stack: the bytes from its stack pointer on
 * @size: how many there are
 * @calls: the probed calls that it may be in, the outermost first
 * @nr_calls: how many those are
 */
struct stack_copy {
	uint64_t time;
	pid_t pid, tid;
	enum copy_cause cause;
	bool is_32_bit;
	const uint64_t *registers;
	const char *stack;
	size_t size;
	const struct probed_call *calls;
	size_t nr_calls;
};

/* @number is one of those in %STACK_COPY_REGISTERS. */
static inline uint64_t stack_copy_register(const struct stack_copy *copy, unsigned int number)
{
	uint64_t lower = STACK_COPY_REGISTERS & ((1ULL << number) - 1);
	uint64_t value = copy->registers[__builtin_popcountll(lower)];

	return copy->is_32_bit ? (uint32_t)value : value;
}

/*
 * These are the ids of the tracepoint for expiring timers, and of a uprobe on the function that
 * has a uretprobe; either may be 0. Returns 0, or -1 with the cause in last_error(). A second start
 * does nothing. Copies that are held outlast the stop.
 */
int stack_copies_start(unsigned int timer_event, unsigned int call_event);
void stack_copies_stop(void);

/* Takes in all that have been made so far. */
void stack_copies_update(void);

/* Whether copies came faster than they could be read, at @time or later. */
bool stack_copies_lost_since(uint64_t time);

/*
 * These return a copy of @tid from between the two times, or NULL. The caller puts it back. Of
 * several, the second gives the one after which the thread went longest without another.
 */
const struct stack_copy *stack_copy_get(pid_t tid, enum copy_cause cause, uint64_t from,
					uint64_t until);
const struct stack_copy *stack_copy_get_longest(pid_t tid, uint64_t from, uint64_t until);

/* Returns the copy from when @tid last left its CPU, if it has had no other until @time. */
const struct stack_copy *stack_copy_get_last(pid_t tid, uint64_t time);
void stack_copy_put(const struct stack_copy *copy);

#endif /* SYSTEM_STACK_COPIES_H */
