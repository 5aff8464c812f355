// SPDX-License-Identifier: GPL-2.0
/*
 * Plays random schedules into a CPU's history, and compares its answers with those of a list
 * of every turn. SEEDS is the number of schedules for each property.
 */
#include <setjmp.h>
#include <cmocka.h>

#include "hist/waits/moves.h"
#include "hist/waits/stay.h"

#define US		1000ULL
#define MS		(1000 * US)
#define SECOND		(1000 * MS)

#define MAX_TURNS	60000
#define MAX_PID		2000
#define MAX_THROTTLINGS	4000
#define WAITER		MAX_PID
#define HOG		1
#define GROUP		7
#define PARENT		8
#define CGROUP(group)	(100 + (group))

static struct hist_history history;
static struct hist_throttles throttles;
static struct hist_blame blame;

/* The truth. Turn 0 only marks the beginning. */
static struct hist_turn turns[MAX_TURNS];
static struct { u64 begin, end; } throttlings[MAX_THROTTLINGS];
static unsigned int nr_turns, nr_throttlings;
static u64 now;
static long seed;

#define require(condition) \
	do { if (!(condition)) fail_msg("seed %ld: %s", seed, #condition); } while (0)

static u64 below(u64 limit)
{
	return get_random_u64() % limit;
}

static void reset(void)
{
	memset(&history, 0, sizeof(history));
	memset(&throttles, 0, sizeof(throttles));
	now = SECOND + below(1000 * SECOND);
	hist_history_init(&history, now);
	turns[0].end = now;
	nr_turns = 1;
	nr_throttlings = 0;
}

static bool next_seed(void)
{
	if (++seed > strtol(getenv("SEEDS") ?: "40", NULL, 10))
		return false;
	srand48(seed);
	reset();
	return true;
}

#define for_each_seed() for (seed = 0; next_seed();)

static void run(int pid, u64 time)
{
	struct hist_holder holder = { .pid = pid, .prio = pid % 140 };

	require(nr_turns < MAX_TURNS);
	snprintf(holder.comm, sizeof(holder.comm), "task%d", pid);
	now += time;
	turns[nr_turns++] = (struct hist_turn){ holder, now };
	hist_history_add(&history, &holder, now);
}

/* The group is throttled while another task, or the idle one, has the CPU. */
static void throttle(u64 group, int pid, u64 time)
{
	require(nr_throttlings < MAX_THROTTLINGS);
	throttlings[nr_throttlings].begin = now;
	run(pid, time);
	throttlings[nr_throttlings++].end = now;
	hist_throttles_add(&throttles, group, CGROUP(group), now - time, now);
}

/* Phases differ in their tasks, in the length of turns, and in whether one task stands out. */
static void run_phases(unsigned int count)
{
	while (count) {
		u64 scale = 1ULL << (8 + below(17)), tasks = 1 + below(1 << below(11));
		u64 first = below(MAX_PID - tasks), favour = 1 + below(12);

		for (u64 left = 1 + below(1 << below(13)); left && count; left--, count--)
			run(first + (below(favour) ? below(tasks) : 0), 1 + below(scale));
	}
}

static u64 overlap(u64 begin, u64 end, u64 from, u64 to)
{
	return min(end, to) > max(begin, from) ? min(end, to) - max(begin, from) : 0;
}

static u64 true_throttled(u64 from, u64 to)
{
	u64 time = 0;

	for (unsigned int i = 0; i < nr_throttlings; i++)
		time += overlap(throttlings[i].begin, throttlings[i].end, from, to);
	return time;
}

/* Fills in each task's time outside throttlings, and gives the longest. */
static u64 true_times(u64 from, u64 to, u64 *times)
{
	u64 longest = 0;

	memset(times, 0, MAX_PID * sizeof(*times));
	for (unsigned int i = nr_turns - 1; i && turns[i].end > from; i--) {
		u64 begin = max(turns[i - 1].end, from), end = min(turns[i].end, to);
		u64 *time = &times[turns[i].holder.pid];

		if (begin < end)
			*time += end - begin - true_throttled(begin, end);
		longest = max(longest, *time);
	}
	return longest;
}

static struct hist_blocker ask_held(u64 from, u64 to, enum hist_hold hold)
{
	static const u64 groups[] = { GROUP, PARENT };
	struct hist_stay stay = { &history, &throttles, from, to, &blame };
	struct hist_blocker blocker;

	hist_blame_begin(&blame, WAITER);
	hist_stay_blame(&stay, groups, hist_stay_saw_throttling(&stay) ? ARRAY_SIZE(groups) : 0,
			hold);
	hist_blame_end(&blame, &blocker);
	return blocker;
}

static struct hist_blocker ask(u64 from, u64 to)
{
	return ask_held(from, to, HIST_HELD_BY_ALL);
}

/* No task's share is too long, and the blocker's is too short by no more than @slack. */
static void check_wait(u64 from, u64 to, u64 slack)
{
	struct hist_blocker blocker = ask(from, to);
	u64 times[MAX_PID], longest = true_times(from, to, times);
	char name[16];

	for (size_t i = 0; i < ARRAY_SIZE(blame.tasks); i++) {
		const struct hist_task_share *share = &blame.tasks[i];

		require(share->part < blame.first_part || share->time <= times[share->holder.pid]);
	}
	require(blocker.time + slack >= longest);
	if (!blocker.time || blocker.cgroup)
		return;
	snprintf(name, sizeof(name), "task%d", blocker.holder.pid);
	assert_string_equal(blocker.holder.comm, name);
	assert_int_equal(blocker.holder.prio, blocker.holder.pid % 140);
}

/* Gives a time in one of the last @count turns. */
static u64 time_in_last(unsigned int count)
{
	unsigned int turn = nr_turns - 1 - below(min(count, nr_turns - 1));

	return turns[turn - 1].end + below(turns[turn].end - turns[turn - 1].end);
}

/* A stay ends now, or earlier if the task has moved on. */
static u64 some_end(u64 from)
{
	return below(2) ? now : from + 1 + below(now - from);
}

static void a_wait_of_few_turns_is_exact(void **state)
{
	for_each_seed() {
		for (int i = 0; i < 100; i++) {
			u64 from;

			run_phases(1 + below(100));
			from = time_in_last(HIST_HISTORY_TURNS - 1);
			check_wait(from, some_end(from), 0);
		}
	}
}

static void a_wait_of_many_turns_is_within_the_bound(void **state)
{
	for_each_seed() {
		for (int i = 0; i < 100; i++) {
			u64 from;

			run_phases(1 + below(500));
			from = time_in_last(1 << below(17));
			check_wait(from, some_end(from), (now - from) / 4 + HIST_SUMMARY_WIDTH(0));
		}
	}
}

static void short_turns(u64 time)
{
	for (u64 end = now + time; now < end;)
		run(2 + below(MAX_PID - 2), 1 + below(40 * US));
}

/* The hog began before the wait, and the crowd has the CPU for twice as long. */
static void a_hog_is_named_after_any_number_of_short_turns(void **state)
{
	for_each_seed() {
		struct hist_blocker blocker;
		u64 from;

		run_phases(1000);
		run(HOG, 200 * MS + below(10 * SECOND));
		from = now - 200 * MS;
		short_turns(400 * MS);
		blocker = ask(from, now);
		require(blocker.holder.pid == HOG);
		require(blocker.time <= 200 * MS && blocker.time >= 180 * MS);
	}
}

static void a_hog_is_named_whose_own_turns_are_short(void **state)
{
	for_each_seed() {
		u64 from = now;

		while (nr_turns < 20000)
			run(below(4) ? 2 + below(MAX_PID - 2) : HOG, 1 + below(20 * US));
		require(ask(from, now).holder.pid == HOG);
	}
}

static void a_hog_that_left_before_the_wait_goes_free(void **state)
{
	for_each_seed() {
		u64 from;

		run(HOG, below(10 * SECOND) + 1);
		from = now;
		short_turns(MS << below(9));
		require(ask(from, now).holder.pid != HOG);
	}
}

static void a_wait_beyond_the_history_is_judged_by_its_end(void **state)
{
	struct hist_blocker blocker;

	reset();
	for (int i = 0; i < 3600; i++) {
		run(HOG, 900 * MS);
		run(2, 100 * MS);
	}
	blocker = ask(0, now);
	assert_int_equal(blocker.holder.pid, HOG);
	assert_in_range(blocker.time, 900 * MS * 17 * 60, 900 * MS * 3600);
}

static void nothing_is_known_of_a_wait_with_no_turn(void **state)
{
	reset();
	assert_int_equal(ask(0, now).holder.pid, -1);
	run(WAITER, MS);
	assert_int_equal(ask(0, now).holder.pid, -1);
}

static void a_wait_of_few_throttlings_is_exact(void **state)
{
	for_each_seed() {
		u64 starts[HIST_THROTTLE_EXACT] = { now, now, now, now };

		for (int i = 0; i < 200; i++) {
			u64 from, to, times[MAX_PID], throttled;
			struct hist_blocker blocker;

			starts[i % HIST_THROTTLE_EXACT] = now;
			throttle(GROUP, below(3), 1 + below(20 * MS));
			run_phases(1 + below(20));
			from = starts[below(HIST_THROTTLE_EXACT)];
			from += below(now - from);
			to = some_end(from);
			check_wait(from, to, 0);
			blocker = ask(from, to);
			throttled = true_throttled(from, to);
			require(!!blocker.cgroup == (throttled > true_times(from, to, times)));
			require(!blocker.cgroup || blocker.time == throttled);
		}
	}
}

/* The hog is in the waiter's group, and gets @quota of each 100 ms. */
static struct hist_blocker ask_under_quota(u64 quota, int bystander, u64 *throttled)
{
	u64 from;

	for (u64 periods = 200 + below(3000); periods; periods--) {
		run(HOG, quota);
		throttle(GROUP, bystander, 100 * MS - quota);
	}
	from = now - SECOND - below(15 * SECOND);
	*throttled = true_throttled(from, now);
	return ask(from, now);
}

static void a_tight_quota_is_named_after_many_periods(void **state)
{
	for_each_seed() {
		u64 throttled;
		struct hist_blocker blocker = ask_under_quota(30 * MS, seed % 2 * 2, &throttled);

		assert_string_equal(blocker.holder.comm, "throttled");
		require(blocker.cgroup == CGROUP(GROUP) && !blocker.holder.pid);
		require(llabs((s64)(blocker.time - throttled)) <= 50 * MS);
	}
}

static void a_loose_quota_leaves_the_blame_with_the_hog(void **state)
{
	for_each_seed() {
		u64 throttled;

		require(ask_under_quota(70 * MS, seed % 2 * 2, &throttled).holder.pid == HOG);
	}
}

static void whoever_runs_during_either_of_two_quotas_goes_free(void **state)
{
	struct hist_blocker blocker;

	reset();
	throttle(GROUP, 2, 30 * MS);
	run(HOG, 10 * MS);
	throttle(PARENT, 2, 40 * MS);
	blocker = ask(0, now);
	assert_int_equal(blocker.cgroup, CGROUP(PARENT));
	assert_int_equal(blocker.time, 40 * MS);
}

static void a_task_that_was_released_is_not_held_again(void **state)
{
	struct hist_blocker blocker;
	u64 from;

	reset();
	from = now;
	throttle(GROUP, 2, 30 * MS);
	run(3, 10 * MS);
	throttle(PARENT, HOG, 20 * MS);
	blocker = ask_held(from, now, HIST_HELD_AT_FIRST);
	assert_int_equal(blocker.cgroup, CGROUP(GROUP));
	assert_int_equal(blocker.time, 30 * MS);

	throttle(GROUP, HOG, 20 * MS);
	blocker = ask_held(from, now, HIST_HELD_AT_FIRST);
	assert_int_equal(blocker.holder.pid, HOG);
	assert_int_equal(blocker.time, 40 * MS);
}

static void a_task_is_held_until_the_last_of_its_groups_is_released(void **state)
{
	struct hist_blocker blocker;
	u64 from;

	reset();
	from = now;
	throttle(GROUP, HOG, 30 * MS);
	run(HOG, 50 * MS);
	hist_throttles_add(&throttles, PARENT, CGROUP(PARENT), from + 20 * MS, now);
	blocker = ask_held(from, now, HIST_HELD_AT_FIRST);
	assert_int_equal(blocker.cgroup, CGROUP(PARENT));
	assert_int_equal(blocker.time, 60 * MS);
}

static void no_quota_is_blamed_that_has_not_stopped_the_task(void **state)
{
	reset();
	throttle(GROUP, HOG, 30 * MS);
	assert_int_equal(ask_held(0, now, HIST_NOT_HELD).holder.pid, HOG);
}

static void the_groups_that_were_throttled_last_are_kept(void **state)
{
	reset();
	for (u64 group = 1000; group < 2000; group++) {
		throttle(group, 0, MS);
		if (group % (HIST_THROTTLE_GROUPS - 1) == 0)
			throttle(GROUP, 0, MS);
	}
	assert_null(hist_throttles_find(&throttles, 1000));
	assert_int_equal(hist_throttled_time(hist_throttles_find(&throttles, GROUP), 0, now),
			 16 * MS);
}

static void a_restless_task_pushes_out_no_other_move(void **state)
{
	struct hist_move found[HIST_SET_MOVES];
	struct hist_moves set = {};
	u64 from = 5;

	hist_moves_add(&set, &(struct hist_move){ .time = 10, .pid = 1, .cpu = 3 });
	for (u32 wait = 0; wait < 1000; wait++)
		hist_moves_add(&set,
			       &(struct hist_move){ .time = 20 + wait, .pid = 2, .wait = wait });
	assert_int_equal(hist_moves_find(&set, 1, &from, found), 1);
	assert_int_equal(found[0].cpu, 3);
	assert_int_equal(from, 5);
}

static void a_wait_begins_no_earlier_than_a_forgotten_move(void **state)
{
	struct hist_move found[HIST_SET_MOVES];
	struct hist_moves set = {};
	u64 from = 5;

	for (u64 time = 10; time <= 100; time += 10)
		hist_moves_add(&set, &(struct hist_move){ .time = time, .pid = 1 });
	assert_int_equal(hist_moves_find(&set, 1, &from, found), HIST_SET_MOVES);
	assert_int_equal(from, 20);
	assert_int_equal(found[0].time, 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_wait_of_few_turns_is_exact),
		cmocka_unit_test(a_wait_of_many_turns_is_within_the_bound),
		cmocka_unit_test(a_hog_is_named_after_any_number_of_short_turns),
		cmocka_unit_test(a_hog_is_named_whose_own_turns_are_short),
		cmocka_unit_test(a_hog_that_left_before_the_wait_goes_free),
		cmocka_unit_test(a_wait_beyond_the_history_is_judged_by_its_end),
		cmocka_unit_test(nothing_is_known_of_a_wait_with_no_turn),
		cmocka_unit_test(a_wait_of_few_throttlings_is_exact),
		cmocka_unit_test(a_tight_quota_is_named_after_many_periods),
		cmocka_unit_test(a_loose_quota_leaves_the_blame_with_the_hog),
		cmocka_unit_test(whoever_runs_during_either_of_two_quotas_goes_free),
		cmocka_unit_test(a_task_that_was_released_is_not_held_again),
		cmocka_unit_test(a_task_is_held_until_the_last_of_its_groups_is_released),
		cmocka_unit_test(no_quota_is_blamed_that_has_not_stopped_the_task),
		cmocka_unit_test(the_groups_that_were_throttled_last_are_kept),
		cmocka_unit_test(a_restless_task_pushes_out_no_other_move),
		cmocka_unit_test(a_wait_begins_no_earlier_than_a_forgotten_move),
	};

	cmocka_set_message_output(CM_OUTPUT_TAP);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
