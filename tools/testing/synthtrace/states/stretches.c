// SPDX-License-Identifier: GPL-2.0
/* Plays scenes and random events to one thread, and checks the stretches that come out. */
#include <setjmp.h>
#include <cmocka.h>

#include "hist/states/thread.h"

#define NET_RX		3
#define TIMER_SOFTIRQ	1
#define MAX_NAMES	64

static const struct hist_holder alice = { "alice", 11 }, bob = { "bob", 12 };

static struct hist_rule_cache cache;
static struct hist_context context;
static struct hist_thread thread;
static struct hist_blame blame;
static char story[1024];
static u64 total;

/* The function at address 16 * N has the Nth name. */
static const char *names[MAX_NAMES];
static size_t nr_names;

int sprint_symbol_no_offset(char *buffer, unsigned long address)
{
	return sprintf(buffer, "%s", names[address / 16]);
}

int sprint_symbol(char *buffer, unsigned long address)
{
	return sprint_symbol_no_offset(buffer, address);
}

static const unsigned long *stack_of(const char *const *functions)
{
	static unsigned long stack[MAX_NAMES];

	for (stack[0] = 0; *functions; functions++) {
		names[nr_names] = *functions;
		stack[++stack[0]] = 16 * nr_names++ + 8;
	}
	return stack;
}

#define STACK(...)	stack_of((const char *const []){ __VA_ARGS__, NULL })
#define SLEEPS_IN(...)	(&(struct hist_departure){ hist_sleeper_rule(&cache, STACK(__VA_ARGS__)) })
#define PREEMPTED	(&(struct hist_departure){})

static void tell(struct hist_thread *unused, const struct hist_stretch *stretch)
{
	size_t end = strlen(story);

	assert_int_not_equal(stretch->time, 0);
	total += stretch->time;
	snprintf(story + end, sizeof(story) - end, "%s:%s:%.0llu:%llu%s ",
		 hist_state_names[stretch->state], stretch->culprit->comm, stretch->cgroup,
		 stretch->time, stretch->is_open ? "+" : "");
}

static int begin(void **unused)
{
	memset(&cache, 0, sizeof(cache));
	context = (struct hist_context){};
	thread = (struct hist_thread){ tell };
	hist_thread_begin(&thread, NULL, 100);
	nr_names = 0;
	total = 0;
	*story = '\0';
	return 0;
}

/* @stack is the waker's, which is looked at only if the thread asks for it. */
static void wake(const struct hist_holder *task, const unsigned long *stack, u64 now)
{
	struct hist_waker waker;

	hist_context_blame(&context, task,
			   hist_thread_asks_waker(&thread) ? hist_waker_rule(&cache, stack) : NULL,
			   &waker);
	hist_thread_waking(&thread, &waker);
	hist_thread_wake(&thread, now);
}

static void a_lock_is_put_down_to_its_waker(void **unused)
{
	hist_thread_leave(&thread, SLEEPS_IN("schedule", "futex_wait_queue.isra.0"), 110);
	wake(&alice, STACK("futex_wake"), 130);
	assert_string_equal(story, "running:::10 lock:alice::20 ");
}

static void a_wait_that_times_out_is_a_sleep(void **unused)
{
	hist_thread_leave(&thread, SLEEPS_IN("__x64_sys_futex"), 100);
	hist_context_enter_timer(&context);
	wake(NULL, STACK("hrtimer_wakeup"), 130);
	assert_string_equal(story, "sleep:::30 ");
}

static void a_timer_does_not_make_writeback_a_sleep(void **unused)
{
	hist_thread_leave(&thread, SLEEPS_IN("io_schedule_timeout", "balance_dirty_pages"), 100);
	hist_context_enter_softirq(&context, TIMER_SOFTIRQ);
	wake(&alice, STACK("process_timeout"), 130);
	assert_string_equal(story, "disk:::30 ");
}

static void the_waker_tells_what_a_poll_was_for(void **unused)
{
	hist_thread_leave(&thread, SLEEPS_IN("ep_poll"), 100);
	wake(&alice, STACK("ep_poll_callback", "anon_pipe_write"), 110);
	hist_thread_arrive(&thread, NULL, 110);
	hist_thread_leave(&thread, SLEEPS_IN("ep_poll"), 110);
	wake(&bob, STACK("ep_poll_callback", "eventfd_write"), 130);
	assert_string_equal(story, "pipe:alice::10 other:bob::20 ");
}

static void a_local_packet_has_its_sender_and_another_its_softirq(void **unused)
{
	hist_thread_leave(&thread, SLEEPS_IN("do_sys_poll"), 100);
	hist_context_raise(&context, NET_RX, &alice);
	hist_context_enter_softirq(&context, NET_RX);
	wake(&bob, STACK("sock_def_readable"), 110);
	hist_context_leave(&context);

	hist_thread_arrive(&thread, NULL, 110);
	hist_thread_leave(&thread, SLEEPS_IN("do_sys_poll"), 110);
	hist_context_raise(&context, NET_RX, NULL);
	hist_context_enter_softirq(&context, NET_RX);
	wake(&bob, STACK("sock_def_readable"), 130);
	assert_string_equal(story, "network:alice::10 network:NET_RX::20 ");
}

static void a_disk_is_named_only_by_its_own_completion(void **unused)
{
	hist_context_complete(&context, "vda");
	hist_thread_leave(&thread, SLEEPS_IN("io_schedule"), 100);
	wake(NULL, STACK("bio_endio"), 110);
	hist_thread_arrive(&thread, NULL, 110);
	hist_thread_leave(&thread, SLEEPS_IN("jbd2_log_wait_commit [jbd2]"), 110);
	wake(&alice, STACK("jbd2_journal_commit_transaction [jbd2]"), 130);
	assert_string_equal(story, "disk:vda::10 disk:alice::20 ");
}

static void a_wakeup_may_begin_before_the_sleep(void **unused)
{
	hist_thread_waking(&thread, &(struct hist_waker){ alice, HIST_STATE_PIPE });
	hist_thread_leave(&thread, SLEEPS_IN("do_select"), 100);
	hist_thread_wake(&thread, 105);
	assert_string_equal(story, "pipe:alice::5 ");
}

static void a_wait_for_a_cpu_is_shared_out(void **unused)
{
	hist_thread_leave(&thread, PREEMPTED, 100);
	hist_blame_begin(&blame, 1);
	hist_blame_task(&blame, &alice, 10);
	hist_blame_task(&blame, &bob, 20);
	hist_blame_task(&blame, &alice, 5);
	hist_blame_quota(&blame, 1, 77, 30);
	hist_thread_arrive(&thread, &blame, 200);
	assert_string_equal(story,
			    "runnable:bob::20 runnable:alice::15 throttled::77:30 runnable:::35 ");
}

static void interrupts_and_reclaim_are_not_running(void **unused)
{
	hist_thread_settle(&thread, &context, 110);
	hist_context_enter_irq(&context, "a-very-long-name-of-a-handler");
	hist_thread_settle(&thread, &context, 113);
	hist_context_leave(&context);
	hist_thread_reclaim(&thread, true, 77, 120);
	hist_thread_reclaim(&thread, false, 0, 150);
	hist_thread_cut(&thread, NULL, 151);
	assert_string_equal(story,
			    "interrupted:a-very-long-nam::3 running:::17 memory::77:30 running:::1+ ");
}

static void lost_events_leave_the_time_unknown(void **unused)
{
	hist_thread_leave(&thread, SLEEPS_IN("do_nanosleep"), 100);
	hist_thread_cut(&thread, NULL, 110);
	hist_thread_arrive(&thread, NULL, 130);
	hist_thread_lose_sight(&thread);
	hist_thread_leave(&thread, NULL, 170);
	assert_string_equal(story, "sleep:::10+ unknown:::20 unknown:::40 ");
}

static void play_anything(const struct hist_departure *asleep, u64 now)
{
	switch (lrand48() % 9) {
	case 0:
		hist_thread_leave(&thread, lrand48() % 2 ? asleep : PREEMPTED, now);
		break;
	case 1:
		hist_thread_wake(&thread, now);
		break;
	case 2:
		hist_blame_begin(&blame, 1);
		hist_blame_task(&blame, &alice, lrand48() % 50);
		hist_blame_quota(&blame, 1, 77, lrand48() % 50);
		hist_thread_arrive(&thread, &blame, now);
		break;
	case 3:
		hist_thread_settle(&thread, &context, now);
		hist_context_enter_softirq(&context, lrand48() % 20);
		break;
	case 4:
		hist_thread_sample(&thread, &context, now);
		hist_context_leave(&context);
		break;
	case 5:
		hist_thread_reclaim(&thread, lrand48() % 2, 0, now);
		break;
	case 6:
		hist_thread_lose_sight(&thread);
		break;
	case 7:
		hist_thread_waking(&thread, &(struct hist_waker){ bob, HIST_STATE_NETWORK });
		break;
	default:
		hist_thread_cut(&thread, NULL, now);
	}
}

static void any_events_add_up_to_the_whole_time(void **unused)
{
	for (long seed = 0; seed < 2000; seed++) {
		const struct hist_departure *asleep;
		u64 now = 100;

		srand48(seed);
		begin(NULL);
		asleep = SLEEPS_IN("ep_poll");
		thread.is_sampled = seed % 2;
		/* The clocks of two CPUs may differ. */
		for (int i = 0; i < 100; i++, now += lrand48() % 40)
			play_anything(asleep, now - lrand48() % 5);
		hist_thread_cut(&thread, NULL, now);
		if (total != now - 100)
			fail_msg("seed %ld: %llu ns of %llu", seed, total, now - 100);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(a_lock_is_put_down_to_its_waker, begin),
		cmocka_unit_test_setup(a_wait_that_times_out_is_a_sleep, begin),
		cmocka_unit_test_setup(a_timer_does_not_make_writeback_a_sleep, begin),
		cmocka_unit_test_setup(the_waker_tells_what_a_poll_was_for, begin),
		cmocka_unit_test_setup(a_local_packet_has_its_sender_and_another_its_softirq,
				       begin),
		cmocka_unit_test_setup(a_disk_is_named_only_by_its_own_completion, begin),
		cmocka_unit_test_setup(a_wakeup_may_begin_before_the_sleep, begin),
		cmocka_unit_test_setup(a_wait_for_a_cpu_is_shared_out, begin),
		cmocka_unit_test_setup(interrupts_and_reclaim_are_not_running, begin),
		cmocka_unit_test_setup(lost_events_leave_the_time_unknown, begin),
		cmocka_unit_test(any_events_add_up_to_the_whole_time),
	};

	cmocka_set_message_output(CM_OUTPUT_TAP);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
