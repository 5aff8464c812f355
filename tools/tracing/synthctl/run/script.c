// SPDX-License-Identifier: GPL-2.0
/* --dry-run: a measurement as lines for a shell. */
#include "engine/engine.h"
#include "plan/capture.h"
#include "plan/stacks.h"
#include "run/run.h"

static void print_wait(const struct measurement *m)
{
	const struct options *options = m->options;
	const char *seconds = textf("%llu.%03llu", options->duration_ns / NS_PER_SECOND,
				    options->duration_ns % NS_PER_SECOND / NS_PER_MS);
	struct words command = {};

	if (!options->command) {
		puts(options->duration_ns ? textf("sleep %s", seconds) :
					    "echo 'Measuring until Enter' >&2; read -r _ </dev/tty");
		return;
	}
	if (options->duration_ns)
		words_add(&command, textf("timeout %s", seconds));
	for (char **word = options->command; *word; word++)
		words_add(&command, shell_quoted(*word));
	if (!m->target.is_command) {
		puts(words_join(&command, " "));
		return;
	}
	printf("(sleep 1; exec %s) &\n", words_join(&command, " "));
	for (size_t i = 0; i < m->plan.nr_steps; i++)
		if (m->plan.steps[i].then_pid)
			step_print(&m->plan.steps[i]);
	puts("wait $!");
}

static void print_script(const struct measurement *m)
{
	const struct plan *plan = &m->plan;
	struct step instance = { plan->folder };

	engine_print_mount();
	step_print(&instance);
	for (size_t i = 0; i < plan->nr_steps; i++)
		if (!plan->steps[i].then_pid)
			step_print(&plan->steps[i]);
	print_wait(m);
	if (plan->clip.file)
		step_print(&plan->clip);
	if (plan->cut.file)
		step_print(&plan->cut);
	printf("cat %s\n", engine_shell_path(plan->folder, event_file(m->sample, "hist")));
	if (stacks_are_used(m))
		printf("cat %s\n", engine_shell_path(plan->folder, STACKS_FILE));
	if (m->options->has_threshold)
		printf("cat %s\n", engine_shell_path(plan->folder, "trace"));
	if (m->options->capture)
		printf("cat %s > %s\n", engine_shell_path(capture_folder(m), "snapshot"),
		       shell_quoted(m->options->capture));
	for (size_t i = plan->nr_steps; i--;)
		step_print_undo(&plan->steps[i]);
	if (m->target.is_set)
		printf(": > %s\n", engine_shell_path(plan->folder, "hist_target"));
	step_print_undo(&instance);
	engine_print_unmount();
}

/* No shell can reach an engine that is part of synthctl, so the steps are only shown. */
static void print_account(const struct measurement *m, const struct words *command_line)
{
	const struct plan *plan = &m->plan;
	struct words line = {};

	printf("# The %s engine is part of synthctl, so only synthctl can carry out these steps.\n",
	       engine->name);
	puts("# The kernel defines any probes, and records the events that get a trigger.");
	for (const struct step *step = plan->steps; step < plan->steps + plan->nr_steps; step++) {
		const char *text = textf("%s%s: %s%s", step->folder, step->file ?: "",
					 step->text ?: "(a new instance)",
					 step->then_pid ? "PID" : "");
		struct words lines = words_split(text, "\r\n");

		printf("#   %s\n", printable(words_join(&lines, " ")));
	}
	words_add(&line, "synthctl");
	for (size_t i = 0; i < command_line->nr; i++)
		words_add(&line, shell_quoted(command_line->at[i]));
	puts(words_join(&line, " "));
}

int measurement_print(const struct measurement *m, const struct words *command_line)
{
	if (engine->file_system)
		print_script(m);
	else
		print_account(m, command_line);
	if (fflush(stdout))
		die("cannot write: %m");
	return 0;
}
