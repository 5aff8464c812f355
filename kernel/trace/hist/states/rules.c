// SPDX-License-Identifier: GPL-2.0
/*
 * The rules. Of those that apply to a stack, the first in its table wins. A row lists the names
 * that a function has in all kernels, and its callers in case that it is inlined.
 */
#include <linux/hash.h>
#include <linux/kallsyms.h>
#include <linux/kernel.h>
#include <linux/minmax.h>
#include <linux/string.h>

#include "rules.h"

const char hist_state_names[HIST_NR_STATES][HIST_STATE_SIZE] = {
	[HIST_STATE_RUNNING] = "running",
	[HIST_STATE_INTERRUPTED] = "interrupted",
	[HIST_STATE_RUNNABLE] = "runnable",
	[HIST_STATE_THROTTLED] = "throttled",
	[HIST_STATE_DISK] = "disk",
	[HIST_STATE_LOCK] = "lock",
	[HIST_STATE_NETWORK] = "network",
	[HIST_STATE_PIPE] = "pipe",
	[HIST_STATE_CHILD] = "child",
	[HIST_STATE_MEMORY] = "memory",
	[HIST_STATE_SLEEP] = "sleep",
	[HIST_STATE_STOPPED] = "stopped",
	[HIST_STATE_OTHER] = "other",
	[HIST_STATE_UNKNOWN] = "unknown",
};

#define FUNCTIONS(...) ((const char *const []){ __VA_ARGS__, NULL })

static const struct hist_rule sleepers[] = {
	{ HIST_STATE_STOPPED, "stop", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("do_signal_stop", "ptrace_stop", "__refrigerator", "do_freezer_trap") },
	{ HIST_STATE_MEMORY, "swap", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("do_swap_page", "shmem_swapin_folio", "swap_read_folio", "swap_readpage") },
	{ HIST_STATE_MEMORY, "reclaim", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("reclaim_throttle", "throttle_direct_reclaim", "shrink_node*", "try_to_free_*",
		    "compact_zone*", "try_to_compact_pages", "__alloc_pages_slowpath",
		    "migration_entry_wait*", "try_charge_memcg", "mem_cgroup_handle_over_high",
		    "__mem_cgroup_handle_over_high", "mem_cgroup_oom*") },
	{ HIST_STATE_LOCK, "futex", HIST_TIMER_HAS_SAY,
	  FUNCTIONS("futex_*", "__futex_wait", "do_futex", "sys_futex*") },
	{ HIST_STATE_LOCK, "mutex", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("__mutex_lock*", "mutex_lock*", "rt_mutex_slowlock*", "__rt_mutex_slowlock*",
		    "rtlock_slowlock*", "schedule_rtlock", "__lock_sock") },
	{ HIST_STATE_LOCK, "rwsem", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("rwsem_down_*", "down_read*", "down_write*", "percpu_rwsem_wait", "rwbase_*") },
	{ HIST_STATE_LOCK, "sem", HIST_TIMER_HAS_SAY,
	  FUNCTIONS("__down*", "__do_semtimedop", "do_semtimedop") },
	{ HIST_STATE_LOCK, "file", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("locks_lock_inode_wait", "flock_lock_inode_wait", "do_lock_file_wait",
		    "fcntl_setlk*", "sys_flock") },
	{ HIST_STATE_DISK, "journal", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("jbd2_log_wait_commit", "wait_transaction_locked", "__jbd2_log_wait_for_space",
		    "jbd2_journal_commit_transaction", "xlog_wait*", "xlog_force_lsn",
		    "xlog_cil_force_seq", "xlog_grant_head_wait", "wait_for_commit",
		    "wait_log_commit", "wait_current_trans") },
	{ HIST_STATE_DISK, "dirty", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("balance_dirty_pages*", "wb_wait_for_completion", "__inode_wait_for_writeback",
		    "inode_wait_for_writeback") },
	{ HIST_STATE_DISK, "sync", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("vfs_fsync*", "do_fsync", "sys_fsync", "sys_fdatasync", "ksys_sync",
		    "sync_filesystem") },
	{ HIST_STATE_DISK, "fault", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("filemap_fault") },
	{ HIST_STATE_OTHER, "poll", HIST_WAKER_HAS_SAY,
	  FUNCTIONS("ep_poll", "do_epoll_wait", "do_select", "core_sys_select", "do_poll",
		    "do_sys_poll", "io_cqring_wait", "sys_io_uring_enter", "read_events",
		    "do_io_getevents") },
	{ HIST_STATE_DISK, "io", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("io_schedule*", "blk_io_schedule", "folio_wait_bit*", "submit_bio_wait",
		    "wait_for_completion_io*", "blk_wait_io", "blk_execute_rq", "xfs_buf_iowait",
		    "btrfs_start_ordered_extent*") },
	{ HIST_STATE_CHILD, "wait", HIST_TIMER_HAS_SAY,
	  FUNCTIONS("do_wait", "kernel_wait4", "kernel_waitid") },
	{ HIST_STATE_CHILD, "vfork", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("wait_for_vfork_done", "kernel_clone") },
	{ HIST_STATE_PIPE, "read", HIST_TIMER_HAS_SAY,
	  FUNCTIONS("pipe_read", "anon_pipe_read", "pipe_wait_readable", "ipipe_prep") },
	{ HIST_STATE_PIPE, "write", HIST_TIMER_HAS_SAY,
	  FUNCTIONS("pipe_write", "anon_pipe_write", "pipe_wait_writable", "opipe_prep") },
	{ HIST_STATE_PIPE, "open", HIST_TIMER_HAS_SAY,
	  FUNCTIONS("wait_for_partner", "fifo_open") },
	{ HIST_STATE_NETWORK, "accept", HIST_TIMER_HAS_SAY,
	  FUNCTIONS("inet_csk_accept", "unix_accept", "do_accept") },
	{ HIST_STATE_NETWORK, "connect", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("inet_wait_for_connect", "__inet_stream_connect", "unix_stream_connect") },
	{ HIST_STATE_NETWORK, "send", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("sk_stream_wait_*", "sock_alloc_send_pskb", "unix_wait_for_peer",
		    "sock_write_iter") },
	{ HIST_STATE_NETWORK, "receive", HIST_TIMER_HAS_SAY,
	  FUNCTIONS("sk_wait_data", "unix_stream_read_generic", "__skb_wait_for_more_packets",
		    "sock_recvmsg") },
	{ HIST_STATE_SLEEP, "timer", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("do_nanosleep", "hrtimer_nanosleep", "msleep*", "usleep_range*",
		    "timerfd_read*") },
	{ HIST_STATE_OTHER, "signal", HIST_WAKER_HAS_SAY,
	  FUNCTIONS("sigsuspend", "sys_rt_sigsuspend", "sys_pause", "do_sigtimedwait",
		    "signalfd_*") },
	{ HIST_STATE_OTHER, "tty", HIST_TIMER_HAS_SAY,
	  FUNCTIONS("n_tty_read") },
	/* A kernel thread sleeps for want of work, unless it is in one of these. */
	{ HIST_STATE_OTHER, "", HIST_WAKER_HAS_SAY,
	  FUNCTIONS("process_one_work", "process_scheduled_works", "vfs_coredump", "do_coredump") },
	{ HIST_STATE_OTHER, "work", HIST_TIMER_HAS_SAY,
	  FUNCTIONS("kthread", "kthreadd", "io_wq_worker", "io_sq_thread") },
	/* The code that stops or freezes a task is often inlined here. */
	{ HIST_STATE_STOPPED, "stop", HIST_WAKER_HAS_NO_SAY,
	  FUNCTIONS("get_signal") },
	{ HIST_STATE_OTHER, "", HIST_WAKER_HAS_SAY },
};

static const struct hist_rule wakers[] = {
	{ HIST_STATE_SLEEP,
	  .functions = FUNCTIONS("hrtimer_wakeup", "process_timeout", "timerfd_tmrproc",
				 "posix_timer_fn") },
	{ HIST_STATE_DISK,
	  .functions = FUNCTIONS("blk_update_request", "bio_endio", "blk_mq_end_request*",
				 "__blk_mq_end_request") },
	{ HIST_STATE_NETWORK,
	  .functions = FUNCTIONS("sock_def_*", "sk_stream_write_space", "unix_write_space",
				 "tcp_data_ready", "unix_stream_*", "unix_dgram_*",
				 "unix_release_sock") },
	{ HIST_STATE_PIPE,
	  .functions = FUNCTIONS("pipe_write", "pipe_read", "anon_pipe_*", "pipe_release",
				 "wakeup_pipe_*", "splice_to_pipe") },
	{ HIST_STATE_CHILD,
	  .functions = FUNCTIONS("do_notify_parent*") },
	{ HIST_STATE_OTHER },
};

/* An entry of the cache has the low bits of an address, and then a row of each table. */
#define ROW_BITS	8
#define ROW_MASK	((1 << ROW_BITS) - 1)
#define SLEEPER_SHIFT	ROW_BITS
#define WAKER_SHIFT	0
#define ADDRESS_SHIFT	(2 * ROW_BITS)

static_assert(ARRAY_SIZE(sleepers) <= ROW_MASK);

static bool is_listed(const char *name, const char *const *list)
{
	for (; *list; list++) {
		size_t stem = strcspn(*list, "*");

		if (!strncmp(name, *list, stem) && ((*list)[stem] || !name[stem]))
			return true;
	}
	return false;
}

/* The last row has no functions, and stands for no rule. */
static u64 find_row(const struct hist_rule *table, const char *name)
{
	u64 row = 0;

	while (table[row].functions && !is_listed(name, table[row].functions))
		row++;
	return row;
}

/* A system call has several wrappers, whose names all end in sys_NAME. */
static const char *without_wrapper(const char *name)
{
	const char *call = strstr(name, "_sys_");

	return call && strstarts(name, "__") ? call + 1 : name;
}

static noinline u64 make_entry(unsigned long address)
{
	char symbol[KSYM_SYMBOL_LEN];
	const char *name;

	/* A call may be the last instruction of its function. */
	sprint_symbol_no_offset(symbol, address - 1);
	/* What follows is the compiler's suffix, or the module. */
	symbol[strcspn(symbol, ". ")] = '\0';
	name = without_wrapper(symbol);
	return (u64)address << ADDRESS_SHIFT | find_row(sleepers, name) << SLEEPER_SHIFT |
	       find_row(wakers, name) << WAKER_SHIFT;
}

static bool is_entry_for(u64 entry, unsigned long address)
{
	return !((entry ^ (u64)address << ADDRESS_SHIFT) >> ADDRESS_SHIFT);
}

/* An address has two places, so that two busy ones do not keep replacing each other. */
static noinline u64 look_further(struct hist_rule_cache *cache, unsigned long address)
{
	u32 slot = hash_32(address, HIST_RULE_CACHE_BITS);
	u64 first = atomic64_read(&cache->entries[slot]);
	u64 entry = atomic64_read(&cache->entries[slot ^ 1]);

	if (is_entry_for(entry, address))
		return entry;
	entry = make_entry(address);
	if (first)
		atomic64_set(&cache->entries[slot ^ 1], first);
	atomic64_set(&cache->entries[slot], entry);
	return entry;
}

static __always_inline u64 look_up(struct hist_rule_cache *cache, unsigned long address)
{
	u64 entry = atomic64_read(&cache->entries[hash_32(address, HIST_RULE_CACHE_BITS)]);

	return likely(is_entry_for(entry, address)) ? entry : look_further(cache, address);
}

static __always_inline unsigned int first_row(struct hist_rule_cache *cache,
					      const unsigned long *stack, unsigned int shift,
					      u64 row)
{
	for (const unsigned long *frame = stack + stack[0]; frame > stack; frame--) {
		if (*frame)
			row = min_t(u64, row, look_up(cache, *frame) >> shift & ROW_MASK);
	}
	return row;
}

const struct hist_rule *hist_sleeper_rule(struct hist_rule_cache *cache, const unsigned long *stack)
{
	return &sleepers[first_row(cache, stack, SLEEPER_SHIFT, ARRAY_SIZE(sleepers) - 1)];
}

const struct hist_rule *hist_waker_rule(struct hist_rule_cache *cache, const unsigned long *stack)
{
	return &wakers[first_row(cache, stack, WAKER_SHIFT, ARRAY_SIZE(wakers) - 1)];
}

/* The operations of futex() that take a lock with priority inheritance, and their mask */
#define LOCK_PI		6
#define LOCK_PI2	13
#define OPERATION_MASK	0x7f

/*
 * A thread sleeps on a futex both for a lock and, as in a pool, until it is given work. The word
 * of a lock that has waiters is 2 or 3 in the C libraries, Go and Rust, or has its top bit set.
 */
const struct hist_rule *hist_futex_rule(const struct hist_rule *rule, u32 operation, u32 expected)
{
	static const struct hist_rule condition = { HIST_STATE_LOCK, "cond", HIST_TIMER_HAS_SAY };

	operation &= OPERATION_MASK;
	if (strcmp(rule->wait, "futex") || operation == LOCK_PI || operation == LOCK_PI2)
		return rule;
	return expected == 2 || expected == 3 || (s32)expected < -1 ? rule : &condition;
}
