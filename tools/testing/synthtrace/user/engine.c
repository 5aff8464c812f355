// SPDX-License-Identifier: GPL-2.0
/* The user engine through its row, as synthctl uses it, on records that each test makes up. */
#include <sched.h>
#include <setjmp.h>
#include <cmocka.h>
#include <json-c/json.h>

#include "engine/engine.h"
#include "script.h"
#include "user/path.h"
#include "user/target.h"

/* util/error.h has a fail() of its own, so it cannot be included beside cmocka. */
const char *last_error(void);

#define SWITCHES	"events/sched/sched_switch/"
#define WAKEUPS		"events/sched/sched_wakeup/"
#define ENTRIES		"events/raw_syscalls/sys_enter/"
#define RETURNS		"events/raw_syscalls/sys_exit/"
#define CENSUS		"events/synthtrace/task_census/"
#define STRETCHES	"events/synthtrace/task_time/"

#define BLOCKER		"blocker_comm(next_pid,$w),blocker_time(next_pid,$w)"

#define ASLEEP		1
#define ZOMBIE		32

static void put(const char *path, const char *text)
{
	if (engine_user.write(path, text))
		fail_msg("%s: %s", text, engine_user.read("error_log", false));
}

static void start(void)
{
	assert_int_equal(engine_user.start("run"), 0);
}

static struct json_object *read_json(const char *folder)
{
	autofree char *path = must_format("%shist_json", folder);
	autofree char *text = engine_user.read(path, false);

	assert_non_null(text);
	return json_tokener_parse(text);
}

static int compare_texts(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* @wanted has KEY,KEY=COUNT for each row of the event's first histogram, in the order of text. */
static void assert_rows(const char *folder, const char *wanted)
{
	struct json_object *hist = read_json(folder), *rows = json_object_object_get(hist, "rows");
	struct words lines = {};

	for (size_t i = 0; i < json_object_array_length(rows); i++) {
		struct json_object *row = json_object_array_get_idx(rows, i);
		struct words key = {};

		json_object_object_foreach(json_object_object_get(row, "key"), name, value)
			words_add(&key, name ? json_object_get_string(value) : "");
		words_add(&lines, textf("%s=%d", words_join(&key, ","),
					json_object_get_int(json_object_object_get(row, "count"))));
	}
	qsort(lines.at ?: &wanted, lines.nr, sizeof(*lines.at), compare_texts);
	assert_string_equal(words_join(&lines, " "), wanted);
	json_object_put(hist);
}

static int lost_in(const char *folder)
{
	struct json_object *hist = read_json(folder), *count = NULL;
	int number = json_pointer_get(hist, "/lost/missed", &count) ? 0 :
		     json_object_get_int(count);

	json_object_put(hist);
	return number;
}

static void call(int pid, int id)
{
	at(1, 0, pid);
	fire(ENTER, id);
}

static void switch_at(uint64_t time, unsigned int cpu, int prev, int state, int next)
{
	at(time, cpu, prev);
	fire(SWITCH, textf("task%d", prev), prev, 120, state, textf("task%d", next), next, 120);
}

static void wake_at(uint64_t time, int pid, int cpu)
{
	at(time, 3, 99);
	fire(WAKEUP, pid, 120, cpu);
}

static void names_are_those_of_the_moment(void **state)
{
	put(ENTRIES "trigger", "hist:keys=id,common_comm");
	foretell_rename(10, "sh", "dd");
	start();
	call(10, 1);
	fire(BIRTH, 200, "sh", 0);
	fire(RENAME, 10, "sh", "dd");
	call(10, 2);
	call(200, 3);
	call(11, 4);
	call(300, 5);
	at(1, 2, 0);
	fire(ENTER, 6);
	assert_rows(ENTRIES, "1,sh=1 2,dd=1 3,sh=1 4,listed=1 5,=1 6,swapper/2=1");
}

static void without_renamings_a_child_does_not_keep_its_parents_name(void **state)
{
	leave_out(RENAME);
	put(ENTRIES "trigger", "hist:keys=common_comm");
	start();
	at(1, 0, 10);
	fire(BIRTH, 20, "parent", 0);
	call(20, 1);
	assert_rows(ENTRIES, "listed=1");
}

static void the_process_of_an_older_thread_is_unknown(void **state)
{
	put(ENTRIES "trigger", "hist:keys=common_pid,common_tgid");
	start();
	call(10, 0);
	fire(BIRTH, 11, "", CLONE_THREAD);
	fire(BIRTH, 20, "", 0);
	call(20, 0);
	fire(BIRTH, 21, "", CLONE_THREAD);
	call(11, 0);
	call(21, 0);
	assert_rows(ENTRIES, "10,-1=1 11,-1=1 20,20=1 21,20=1");
}

static void a_target_has_descendants_but_not_the_next_owner_of_an_id(void **state)
{
	put("hist_target", "pid 10 # a comment\n\n");
	put(ENTRIES "trigger", "hist:keys=id:only(in_target(common_pid))");
	start();
	call(10, 1);
	fire(BIRTH, 20, "", 0);
	call(20, 2);
	fire(BIRTH, 30, "", 0);
	fire(EXIT, 20);
	call(20, 3);
	call(30, 4);
	call(11, 5);
	fire(BIRTH, 20, "", 0);
	call(20, 6);
	assert_rows(ENTRIES, "1=1 2=1 3=1 4=1");
}

static void a_command_joins_at_its_exec(void **state)
{
	put("hist_target", "exec 10");
	put(ENTRIES "trigger", "hist:keys=id:only(in_target(common_pid))");
	start();
	call(10, 1);
	fire(BIRTH, 20, "", 0);
	fire(EXEC, 10, 10);
	call(10, 2);
	at(1, 0, 20);
	fire(EXEC, 20, 20);
	call(20, 3);
	assert_rows(ENTRIES, "2=1");
}

static void a_thread_that_execs_stays_the_same_task(void **state)
{
	put("hist_target", "tid 11");
	put(ENTRIES "trigger", "hist:keys=task():n=id:only(in_target(common_pid))");
	put(RETURNS "trigger", "hist:keys=task():by($n,common_pid,compat())");
	start();
	call(11, 59);
	at(2, 1, 10);
	fire(EXIT, 10);
	at(3, 0, 10);
	fire(EXEC, 10, 11);
	fire(RETURN, 11);
	call(10, 20);
	fire(RETURN, 20);
	at(4, 0, 11);
	fire(RETURN, 57);
	assert_rows(RETURNS, "20,10,1=1 59,10,1=1");
}

static void the_cpu_is_that_of_the_record(void **state)
{
	put(ENTRIES "trigger", "hist:keys=common_cpu if cpu == 1 || cpu & CPUS{2-3}");
	start();
	for (unsigned int cpu = 0; cpu < 4; cpu++) {
		at(1, cpu, 10);
		fire(ENTER, 0);
	}
	assert_rows(ENTRIES, "1=1 2=1 3=1");
}

static void a_task_is_on_a_cpu_between_its_switches(void **state)
{
	put(WAKEUPS "trigger", "hist:keys=common_timestamp,on_cpu(pid)");
	start();
	switch_at(1, 1, 0, 0, 10);
	wake_at(2, 10, 1);
	switch_at(3, 1, 10, ASLEEP, 0);
	wake_at(4, 10, 1);
	wake_at(5, 99, 3);
	switch_at(6, 1, 0, 0, 10);
	lose(7, 1);
	wake_at(8, 10, 1);
	assert_rows(WAKEUPS, "2,1=1 4,0=1 5,1=1 8,0=1");
}

/* The first wait is mostly spent on the CPU that the task leaves, in a turn that goes on. */
static void each_part_of_a_wait_is_blamed_where_it_was_spent(void **state)
{
	put(WAKEUPS "trigger", "hist:keys=pid:t=common_timestamp");
	put(SWITCHES "trigger", "hist:keys=next_pid:w=common_timestamp-$t:by($w," BLOCKER ")");
	start();
	switch_at(100, 0, 0, 0, 20);
	switch_at(100, 1, 0, 0, 21);
	wake_at(1000, 10, 0);
	at(8000, 2, 0);
	fire(MIGRATE, 10, 1);
	switch_at(9000, 1, 21, 0, 10);
	switch_at(9100, 1, 10, ASLEEP, 22);
	fire(MIGRATE, 10, 0);
	wake_at(9200, 10, 0);
	switch_at(9300, 0, 20, 0, 23);
	switch_at(9700, 0, 23, 0, 10);
	assert_rows(SWITCHES, "500,task23,400=1 8000,task20,7000=1");
}

static void no_pair_is_formed_across_a_gap(void **state)
{
	put(ENTRIES "trigger", "hist:keys=common_pid:t=common_timestamp");
	put(RETURNS "trigger", "hist:keys=common_pid:w=common_timestamp-$t:by($w)");
	start();
	call(10, 0);
	lose(100, 1000);
	at(50, 1, 11);
	fire(ENTER, 0);
	at(200, 0, 10);
	fire(RETURN, 0);
	fire(ENTER, 0);
	at(207, 0, 11);
	fire(RETURN, 0);
	at(207, 0, 10);
	fire(RETURN, 0);
	assert_rows(RETURNS, "7=1");
	assert_int_equal(lost_in(ENTRIES) + lost_in(RETURNS), 1000 + 2);
}

static void a_count_goes_on_during_a_gap(void **state)
{
	put(ENTRIES "trigger", "hist:keys=id");
	start();
	call(10, 0);
	lose(100, 5);
	at(50, 1, 11);
	fire(ENTER, 0);
	assert_rows(ENTRIES, "0=2");
	assert_int_equal(lost_in(ENTRIES), 5);
}

static void a_census_has_the_tasks_that_are_known_to_be_off_the_cpu(void **state)
{
	put(CENSUS "trigger", "hist:keys=prev_pid,prev_state,task_cpu if round == 1");
	put("hist_census", "0");
	start();
	switch_at(1, 0, 10, ASLEEP, 11);
	switch_at(2, 0, 11, ZOMBIE, 12);
	switch_at(3, 1, 13, ASLEEP, 14);
	wake_at(4, 13, 2);
	put("hist_census", "1");
	assert_rows(CENSUS, "10,1,0=1 13,0,2=1");
}

/* The switches have no stacks, so the sleep is for no known reason. */
static void stretches_add_up_across_cuts_and_gaps(void **state)
{
	const char *before_cut = "1,running,=1 2,other,=1 3,runnable,task20=1 4,runnable,task21=1";
	const char *after_cut = "5,runnable,task21=1 6,running,=1 7,unknown,=1 8,runnable,task21=1";

	put("hist_target", "tid 10");
	put(STRETCHES "trigger", "hist:keys=time,state,culprit");
	put("hist_states", "start");
	start();
	switch_at(1000, 0, 0, 0, 10);
	switch_at(1001, 0, 10, ASLEEP, 20);
	wake_at(1003, 10, 0);
	switch_at(1006, 0, 20, 0, 21);
	at(1010, 0, 21);
	put("hist_states", "cut");
	switch_at(1015, 0, 21, 0, 10);
	at(1021, 1, 0);
	lose(1025, 9);
	switch_at(1028, 0, 10, 0, 21);
	at(1036, 0, 21);
	put("hist_states", "stop");
	switch_at(1100, 0, 21, 0, 10);
	assert_rows(STRETCHES, textf("%s %s", before_cut, after_cut));
	assert_int_equal(lost_in(STRETCHES), 9);
}

static void wake_by(uint64_t time, unsigned int cpu, int waker, int pid, int its_cpu)
{
	at(time, cpu, waker);
	fire(WAKING, pid);
	fire(WAKEUP, pid, 120, its_cpu);
}

/* @wanted has DEPTH:PID:STATE:CULPRIT_PID=TIME for each step. The sample ends on CPU 0. */
static void assert_path(uint64_t end, int current, int pid, uint64_t latency, const char *wanted)
{
	struct record_common data = { .pid = current };
	struct path path = path_find(&(struct record){ end, &data }, pid, latency);
	struct words steps = {};

	for (const struct path_step *step = path.steps; step < path.steps + path.nr; step++)
		words_add(&steps, textf("%u:%d:%s:%d=%d", step->depth, step->pid, step->state,
					step->culprit_pid, (int)step->time));
	assert_string_equal(words_join(&steps, " "), wanted);
	path_free(&path);
}

/* The waker has waited longer for 30 than for 31, but not while it was being waited for. */
static void a_path_has_only_the_part_of_a_wait_that_mattered(void **state)
{
	const char *before = "0:10:unknown:0=70 0:10:running:0=150 0:10:other:20=70";
	const char *beneath = "1:20:runnable:31=30 1:20:runnable:32=20 1:20:running:0=20";
	const char *after = "0:10:runnable:0=5 0:10:running:0=5";

	paths_ask();
	start();
	switch_at(1000, 0, 0, 0, 10);
	switch_at(1000, 1, 0, 0, 20);
	switch_at(1000, 2, 0, 0, 32);
	switch_at(1010, 1, 20, 0, 30);
	switch_at(1140, 1, 30, ASLEEP, 31);
	switch_at(1150, 0, 10, ASLEEP, 0);
	at(1180, 1, 31);
	fire(MIGRATE, 20, 2);
	switch_at(1200, 2, 32, ASLEEP, 20);
	wake_by(1220, 2, 20, 10, 0);
	switch_at(1225, 0, 0, 0, 10);
	assert_path(1230, 10, 10, 300, textf("%s %s %s", before, beneath, after));
	assert_path(1230, 10, 0, 100, "0:10:running:0=20 0:0:running:0=75 0:10:running:0=5");
}

static void a_sleep_stays_whole_after_a_path_has_cut_it(void **state)
{
	paths_ask();
	start();
	switch_at(1000, 0, 10, ASLEEP, 20);
	assert_path(1010, 20, 10, 10, "0:10:other:0=10");
	wake_by(1030, 0, 20, 10, 0);
	switch_at(1040, 0, 20, ASLEEP, 10);
	assert_path(1042, 20, 10, 42, "0:10:other:20=30 1:20:running:0=30 0:10:runnable:20=12");
}

static void a_path_is_unknown_where_events_were_lost(void **state)
{
	paths_ask();
	start();
	switch_at(1000, 0, 0, 0, 10);
	at(1010, 1, 0);
	lose(1020, 9);
	switch_at(1030, 0, 10, 0, 20);
	switch_at(1050, 0, 20, ASLEEP, 10);
	assert_path(1055, 10, 10, 55,
		    "0:10:running:0=10 0:10:unknown:0=20 0:10:runnable:20=20 0:10:running:0=5");
}

static void busy_threads_forget_only_their_own_past(void **state)
{
	struct record_common data = { .pid = 20 };
	uint64_t time = 1010, sum = 0;
	struct path path;

	paths_ask();
	start();
	switch_at(1000, 0, 0, 0, 10);
	switch_at(1005, 0, 10, ASLEEP, 0);
	for (int i = 0; i < 30000; i++) {
		switch_at(time++, 1, 20, 0, 21);
		switch_at(time++, 1, 21, 0, 20);
	}
	assert_path(time, 0, 10, time - 1000, "0:10:running:0=5 0:10:other:0=60005");
	path = path_find(&(struct record){ time, &data, .cpu = 1 }, 20, time - 1010);
	for (size_t i = 0; i < path.nr; i++)
		sum += path.steps[i].time;
	assert_string_equal(path.steps[0].state, "unknown");
	assert_int_equal(sum, time - 1010);
	path_free(&path);
}

static void only_what_the_triggers_need_is_recorded(void **state)
{
	put(ENTRIES "trigger", "hist:keys=id if id == 1");
	put(ENTRIES "trigger", "hist:keys=common_pid if id == 2");
	put(SWITCHES "trigger", "hist:keys=next_comm if next_pid > 1");
	put(SWITCHES "trigger", "hist:keys=common_stacktrace");
	start();
	assert_string_equal(last_listener(ENTER)->filter, "(id == 1) || (id == 2)");
	assert_false(last_listener(ENTER)->wants_stack);
	assert_null(last_listener(SWITCH)->filter);
	assert_true(last_listener(SWITCH)->wants_stack);
	for (enum event event = WAKEUP; event <= EXIT; event++)
		assert_null(last_listener(event));
}

static void count_task(struct task *task, void *count)
{
	++*(int *)count;
}

static void tasks_that_have_exited_are_forgotten(void **state)
{
	int count = 0;

	put(ENTRIES "trigger", "hist:keys=common_tgid");
	start();
	at(1, 0, 10);
	for (int pid = 100; pid < 100000; pid++) {
		fire(BIRTH, pid, "", 0);
		fire(EXIT, pid);
	}
	tasks_visit(count_task, &count);
	assert_int_equal(count, 4096 + 2);
	call(100000 - 4096, 0);
	assert_rows(ENTRIES, "95904=1");
}

static void a_recording_refuses_users(void **state)
{
	put("hist_target", "uid 0");
	assert_int_equal(engine_user.start("run"), -1);
	assert_string_equal(last_error(), "a recording does not tell the user of a task");
}

static void a_recording_refuses_cgroups(void **state)
{
	put(ENTRIES "trigger", "hist:keys=common_cgroup");
	assert_int_equal(engine_user.start("run"), -1);
	assert_string_equal(last_error(), "a recording does not tell the cgroup of a task");
}

static void a_bad_line_changes_no_target(void **state)
{
	static const char *const bad[] = { "pid", "pid x", "pid 1 2", "user 1", "uid 4294967295" };
	autofree char *log = NULL, *target = NULL;

	put("hist_target", "tid 1");
	for (size_t i = 0; i < countof(bad); i++)
		assert_int_equal(engine_user.write("hist_target", textf("pid 2\n%s", bad[i])), -1);
	log = engine_user.read("error_log", false);
	target = engine_user.read("hist_target", false);
	assert_non_null(strstr(log, "Command: user 1\n"));
	assert_string_equal(target, "tid 1\n");
}

static int tear_down(void **state)
{
	engine_user.stop();
	put("hist_target", NULL);
	while (!list_empty(&hist_triggers)) {
		hist_trigger_remove(list_last_entry(&hist_triggers, struct hist_trigger, node));
		hist_free_unused();
	}
	hist_tidy();
	script_reset();
	return 0;
}

#define TEST(function) cmocka_unit_test_teardown(function, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(names_are_those_of_the_moment),
		TEST(without_renamings_a_child_does_not_keep_its_parents_name),
		TEST(the_process_of_an_older_thread_is_unknown),
		TEST(a_target_has_descendants_but_not_the_next_owner_of_an_id),
		TEST(a_command_joins_at_its_exec),
		TEST(a_thread_that_execs_stays_the_same_task),
		TEST(the_cpu_is_that_of_the_record),
		TEST(a_task_is_on_a_cpu_between_its_switches),
		TEST(each_part_of_a_wait_is_blamed_where_it_was_spent),
		TEST(no_pair_is_formed_across_a_gap),
		TEST(a_count_goes_on_during_a_gap),
		TEST(a_census_has_the_tasks_that_are_known_to_be_off_the_cpu),
		TEST(stretches_add_up_across_cuts_and_gaps),
		TEST(a_path_has_only_the_part_of_a_wait_that_mattered),
		TEST(a_sleep_stays_whole_after_a_path_has_cut_it),
		TEST(a_path_is_unknown_where_events_were_lost),
		TEST(busy_threads_forget_only_their_own_past),
		TEST(only_what_the_triggers_need_is_recorded),
		TEST(tasks_that_have_exited_are_forgotten),
		TEST(a_recording_refuses_users),
		TEST(a_recording_refuses_cgroups),
		TEST(a_bad_line_changes_no_target),
	};

	cmocka_set_message_output(CM_OUTPUT_TAP);
	exit(cmocka_run_group_tests(tests, NULL, NULL));
}
