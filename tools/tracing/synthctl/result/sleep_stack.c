// SPDX-License-Identifier: GPL-2.0
/* Compilers inline some of these functions, so the tables name their callers too. */
#include "result/sleep_stack.h"
#include "util/util.h"

/* Every sleep goes through these. A preemption keeps its own frames, and so is never idle. */
static const char *const scheduler[] = {
	"__schedule", "__switch_to", "finish_task_switch", "poll_schedule_timeout", "schedule",
	"schedule_hrtimeout_range", "schedule_hrtimeout_range_clock", "schedule_timeout",
	"schedule_timeout_idle", "schedule_timeout_interruptible", "wait_woken", NULL
};

static const char *const idle_sleepers[] = {
	"do_nanosleep", "hrtimer_nanosleep",
	"ep_poll", "do_epoll_wait", "do_select", "do_poll", "do_sys_poll",
	"inet_csk_accept", "sk_wait_data", "unix_stream_data_wait", "unix_stream_read_generic",
	"__skb_wait_for_more_packets",
	"pipe_read", "anon_pipe_read", "n_tty_read", "inotify_read", "timerfd_read",
	"timerfd_read_iter",
	"do_wait", "sigsuspend", "do_sigtimedwait", "__do_sys_pause", "__ia32_sys_pause",
	"__x64_sys_pause", "__arm64_sys_pause",
	"kthreadd", "rcu_gp_fqs_loop", "rcu_tasks_one_gp", "kswapd_try_to_sleep",
	"devtmpfs_work_loop", "khugepaged_wait_work", "io_wq_worker", "io_sq_thread", NULL
};

static const char *caller_of(const char *frame)
{
	return strchr(frame, '\n') ? strchr(frame, '\n') + 1 : "";
}

/* An offset may follow the name, or a compiler's suffix such as ".constprop.0". */
static bool is_among(const char *frame, const char *const *functions)
{
	size_t length = strcspn(frame, " +.\n");

	for (; *functions; functions++)
		if (!strncmp(frame, *functions, length) && !(*functions)[length])
			return true;
	return false;
}

const char *stack_past_scheduler(const char *frames)
{
	const char *frame = frames;

	while (is_among(frame, scheduler))
		frame = caller_of(frame);
	return *frame ? frame : frames;
}

/* A kernel thread that sleeps in its main function has nothing to do. */
bool stack_is_idle(const char *frames)
{
	const char *sleeper = stack_past_scheduler(frames);

	return is_among(sleeper, idle_sleepers) ||
	       is_among(caller_of(sleeper), (const char *const[]){ "kthread", NULL });
}
