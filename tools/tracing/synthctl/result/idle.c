// SPDX-License-Identifier: GPL-2.0
/* Idle and busy time. */
#include "result/idle.h"
#include "result/sleep_stack.h"
#include "result/states.h"
#include "util/util.h"

/* A read or a futex may as well wait for the disk or for a lock, so neither is here. */
static bool call_is_idle(const char *name)
{
	static const char *const calls[] = {
		"accept", "accept4", "clock_nanosleep", "epoll_pwait", "epoll_pwait2", "epoll_wait",
		"mq_timedreceive", "msgrcv", "nanosleep", "pause", "poll", "ppoll", "pselect6",
		"recvfrom", "recvmmsg", "recvmsg", "restart_syscall", "rt_sigsuspend",
		"rt_sigtimedwait", "select", "wait4", "waitid",
	};

	for (size_t i = 0; i < countof(calls); i++)
		if (!strcmp(name, calls[i]))
			return true;
	return false;
}

static const struct judge {
	const char *recipe;
	const char *key;
	bool (*is_idle)(const char *text);
} judges[] = {
	{ "syscall", "syscall", call_is_idle },
	{ "offcpu", "stack", stack_is_idle },
};

static const struct judge *judge_of(const struct result *result)
{
	for (size_t i = 0; result->kind == RESULT_LATENCY && i < countof(judges); i++)
		if (!strcmp(result->name, judges[i].recipe) &&
		    result_find_key(result, judges[i].key) >= 0)
			return &judges[i];
	return NULL;
}

static int find_idle(const struct result *result)
{
	return result->kind == RESULT_LATENCY ? result_find_stat(result, VALUE_IDLE, STAT_SUM) : -1;
}

void result_add_idle(struct result *shape)
{
	if (judge_of(shape))
		result_add_value(shape, VALUE_IDLE, COLUMN_NS);
}

void result_mark_idle(struct result *result)
{
	const struct judge *judge = judge_of(result);
	int key = judge ? result_find_key(result, judge->key) : -1, idle = find_idle(result);

	for (size_t i = 0; judge && i < result->nr_rows; i++) {
		struct row *row = result->rows[i];

		if (judge->is_idle(row->keys[key].text ?: ""))
			row->values[idle] = row->values[LATENCY_TOTAL];
	}
}

bool result_has_idle(const struct result *result)
{
	return find_idle(result) >= 0;
}

struct cell row_busy(const struct result *result, const struct row *row)
{
	struct cell total = row->values[LATENCY_TOTAL];
	int idle = find_idle(result);

	if (idle >= 0 && total.type)
		total.num = num_sub(total.num, row->values[idle].num);
	return total;
}

bool row_is_idle(const struct result *result, const struct row *row)
{
	return row->values[LATENCY_TOTAL].num.bits && !row_busy(result, row).num.bits;
}
