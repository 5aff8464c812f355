// SPDX-License-Identifier: GPL-2.0
/*
 * Calls the in-kernel API of synthetic events for api.sh. Loading it defines
 * two events. Writing to a file in <debugfs>/synth_api/ runs the step of that
 * name, and fails if a call returned what it should not; the kernel log says
 * which. The script checks what came out of the events.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/debugfs.h>
#include <linux/irq_work.h>
#include <linux/module.h>
#include <linux/trace.h>
#include <linux/trace_events.h>

#define POINTER(p)	((u64)(unsigned long)(p))
#define EXPECT(wanted, call)	expect(wanted, call, __LINE__)

static struct trace_event_file *fixed, *dynamic;
static struct dentry *folder;
static char text[MAX_DYNEVENT_CMD_LEN];
static struct dynevent_cmd cmd;
static bool failed;

static struct synth_field_desc one_number[] = { { "u32", "n" } };

static void expect(long wanted, long got, int line)
{
	if (got == wanted)
		return;
	pr_err("line %d: wanted %ld, got %ld\n", line, wanted, got);
	failed = true;
}

static void arguments(void)
{
	EXPECT(0, synth_event_trace(fixed, 3, (u64)-5, POINTER("args"), U64_MAX));
}

static void array(void)
{
	u64 vals[] = { 0x17f, POINTER("array"), 2 };

	EXPECT(0, synth_event_trace_array(fixed, vals, ARRAY_SIZE(vals)));
}

static void in_order(void)
{
	struct synth_event_trace_state state;

	EXPECT(0, synth_event_trace_start(fixed, &state));
	EXPECT(0, synth_event_add_next_val(1, &state));
	EXPECT(0, synth_event_add_next_val(POINTER("order"), &state));
	EXPECT(0, synth_event_add_next_val(3, &state));
	EXPECT(0, synth_event_trace_end(&state));
}

/* The field "small" is left out. */
static void by_name(void)
{
	struct synth_event_trace_state state;

	EXPECT(0, synth_event_trace_start(fixed, &state));
	EXPECT(0, synth_event_add_val("big", 4, &state));
	EXPECT(0, synth_event_add_val("word", POINTER("name"), &state));
	EXPECT(0, synth_event_trace_end(&state));
}

static void on_interrupt(struct irq_work *work)
{
	array();
}

/* An interrupt emits the event while this task has a record of it open. */
static void interrupted(void)
{
	struct irq_work work = IRQ_WORK_INIT_HARD(on_interrupt);
	struct synth_event_trace_state state;

	EXPECT(0, synth_event_trace_start(fixed, &state));
	EXPECT(0, synth_event_add_val("word", POINTER("outer"), &state));
	irq_work_queue(&work);
	while (irq_work_is_busy(&work))
		cpu_relax();
	EXPECT(0, synth_event_add_val("big", 5, &state));
	EXPECT(0, synth_event_trace_end(&state));
}

/* Two records are open at once, and the older ends first. */
static void crossed(void)
{
	struct synth_event_trace_state states[2];

	guard(migrate)();
	for (int round = 0; round < 2000; round++) {
		for (int i = 0; i < 2; i++) {
			EXPECT(0, synth_event_trace_start(fixed, &states[i]));
			EXPECT(0, synth_event_add_val("big", i + 1, &states[i]));
		}
		for (int i = 0; i < 2; i++)
			EXPECT(0, synth_event_trace_end(&states[i]));
	}
}

static void bad_string(void)
{
	EXPECT(0, synth_event_trace(fixed, 3, 1ULL, 0ULL, 1ULL));
}

static void with_stack(void)
{
	unsigned long stack[] = { 2, (unsigned long)arguments, (unsigned long)array };

	EXPECT(0, synth_event_trace(dynamic, 4, POINTER("odd"), 7ULL, POINTER(stack), POINTER("")));
	EXPECT(0, synth_event_trace(dynamic, 4, POINTER(""), 8ULL, 0ULL, POINTER("last")));
}

/* Both events must be enabled. One record comes of this, of zeros. */
static void bad_emissions(void)
{
	struct synth_event_trace_state state;
	u64 vals[2] = {};

	EXPECT(-EINVAL, synth_event_trace(fixed, 1, 1ULL));
	EXPECT(-EINVAL, synth_event_trace_array(dynamic, vals, ARRAY_SIZE(vals)));
	EXPECT(-EINVAL, synth_event_trace_start(fixed, NULL));
	EXPECT(-EINVAL, synth_event_add_next_val(1, NULL));
	EXPECT(-EINVAL, synth_event_trace_end(NULL));
	EXPECT(-ENOTSUPP, synth_event_trace_start(dynamic, &state));
	EXPECT(0, synth_event_trace_end(&state));

	EXPECT(0, synth_event_trace_start(fixed, &state));
	EXPECT(-EINVAL, synth_event_add_val("missing", 1, &state));
	EXPECT(-EINVAL, synth_event_add_val("word", 0, &state));
	EXPECT(-EINVAL, synth_event_add_next_val(1, &state));
	EXPECT(0, synth_event_trace_end(&state));
	EXPECT(0, preempt_count());
}

static void bad_definitions(void)
{
	struct synth_field_desc unknown[] = { { "float", "x" } };
	struct synth_field_desc bad_name[] = { { "u8", "9x" } };
	struct synth_field_desc no_name[] = { { "u8", NULL } };

	EXPECT(-EINVAL, synth_event_create("api_bad", unknown, 1, THIS_MODULE));
	EXPECT(-EINVAL, synth_event_create("api_bad", bad_name, 1, THIS_MODULE));
	EXPECT(-EINVAL, synth_event_create("api_bad", no_name, 1, THIS_MODULE));
	EXPECT(-EINVAL, synth_event_create("api_bad", one_number, 0, THIS_MODULE));
	EXPECT(-EINVAL, synth_event_create("api-bad", one_number, 1, THIS_MODULE));
	EXPECT(-EEXIST, synth_event_create("api_fixed", one_number, 1, THIS_MODULE));
	EXPECT(-ENOENT, synth_event_delete("api_bad"));
	EXPECT(-EBUSY, synth_event_delete("api_fixed"));

	synth_event_cmd_init(&cmd, text, sizeof("api_bad u32 n; u3"));
	EXPECT(0, synth_event_gen_cmd_array_start(&cmd, "api_bad", NULL, one_number, 1));
	EXPECT(-E2BIG, synth_event_add_field(&cmd, "u32", "m"));
	EXPECT(-E2BIG, synth_event_gen_cmd_end(&cmd));
}

static void field_limit(void)
{
	for (int count = 64; count <= 65; count++) {
		int wanted = count == 64 ? 0 : -EINVAL;

		synth_event_cmd_init(&cmd, text, sizeof(text));
		EXPECT(0, synth_event_gen_cmd_array_start(&cmd, "api_wide", NULL, one_number, 1));
		for (int i = 2; i < count; i++)
			EXPECT(0, synth_event_add_field(&cmd, "u8", "x"));
		EXPECT(wanted, synth_event_add_field_str(&cmd, "u8 last"));
		EXPECT(wanted, synth_event_gen_cmd_end(&cmd));
		EXPECT(wanted ? -ENOENT : 0, synth_event_delete("api_wide"));
	}
}

/* A driver may keep an instance that has only the events of some systems. */
static void beside_narrow_instance(void)
{
	struct trace_array *tr = trace_array_get_by_name("synth_api", "sched");

	EXPECT(true, !!tr);
	if (!tr)
		return;
	EXPECT(0, synth_event_create("api_extra", one_number, 1, NULL));
	EXPECT(0, synth_event_delete("api_extra"));
	trace_array_put(tr);
	EXPECT(0, trace_array_destroy(tr));
}

#define STEP(function)	{ #function, function }

static struct step {
	const char *name;
	void (*run)(void);
} steps[] = {
	STEP(arguments), STEP(array), STEP(in_order), STEP(by_name), STEP(interrupted),
	STEP(bad_string), STEP(with_stack), STEP(bad_emissions), STEP(bad_definitions),
	STEP(field_limit), STEP(beside_narrow_instance), STEP(crossed),
};

static int run_step(void *data, u64 unused)
{
	struct step *step = data;

	failed = false;
	step->run();
	return failed ? -EDOM : 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(step_fops, NULL, run_step, "%llu");

static int define_fixed(void)
{
	struct synth_field_desc last[] = { { "u64", "big" } };

	synth_event_cmd_init(&cmd, text, sizeof(text));
	return synth_event_gen_cmd_start(&cmd, "api_fixed", THIS_MODULE, "s8", "small") ?:
	       synth_event_add_field_str(&cmd, "char word[8]") ?:
	       synth_event_add_fields(&cmd, last, ARRAY_SIZE(last)) ?:
	       synth_event_gen_cmd_end(&cmd);
}

static int define_dynamic(void)
{
	struct synth_field_desc fields[] = {
		{ "char[]", "head" }, { "u32", "n" }, { "long[]", "stack" }, { "char[]", "tail" },
	};

	return synth_event_create("api_dynamic", fields, ARRAY_SIZE(fields), THIS_MODULE);
}

static void remove_event(struct trace_event_file *file, const char *name)
{
	if (!IS_ERR_OR_NULL(file))
		trace_put_event_file(file);
	synth_event_delete(name);
}

static void remove_all(void)
{
	debugfs_remove(folder);
	remove_event(fixed, "api_fixed");
	remove_event(dynamic, "api_dynamic");
}

static int __init synth_api_init(void)
{
	int err = define_fixed() ?: define_dynamic();

	fixed = trace_get_event_file(NULL, "synthetic", "api_fixed");
	dynamic = trace_get_event_file(NULL, "synthetic", "api_dynamic");
	err = err ?: PTR_ERR_OR_ZERO(fixed) ?: PTR_ERR_OR_ZERO(dynamic);
	if (err) {
		remove_all();
		return err;
	}
	folder = debugfs_create_dir(KBUILD_MODNAME, NULL);
	for (int i = 0; i < ARRAY_SIZE(steps); i++)
		debugfs_create_file_unsafe(steps[i].name, 0200, folder, &steps[i], &step_fops);
	return 0;
}
module_init(synth_api_init);

static void __exit synth_api_exit(void)
{
	remove_all();
}
module_exit(synth_api_exit);

MODULE_DESCRIPTION("Test of the in-kernel API of synthetic events");
MODULE_LICENSE("GPL");
