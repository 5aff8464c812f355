// SPDX-License-Identifier: GPL-2.0
/* --dry-run: a measurement as lines for a shell. */
#include "plan/capture.h"
#include "run/run.h"
#include "tracefs/files.h"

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

static const char *quoted_path(const char *folder, const char *file)
{
	return shell_quoted(tfs_path(textf("%s%s", folder, file)));
}

int measurement_print(const struct measurement *m)
{
	const struct plan *plan = &m->plan;
	struct step instance = { plan->folder };

	step_print(&instance);
	for (size_t i = 0; i < plan->nr_steps; i++)
		if (!plan->steps[i].then_pid)
			step_print(&plan->steps[i]);
	print_wait(m);
	if (plan->clip.file)
		step_print(&plan->clip);
	printf("cat %s\n", quoted_path(plan->folder, event_file(m->sample, "hist")));
	if (m->options->has_threshold)
		printf("cat %s\n", quoted_path(plan->folder, "trace"));
	if (m->options->capture)
		printf("cat %s > %s\n", quoted_path(capture_folder(m), "snapshot"),
		       shell_quoted(m->options->capture));
	for (size_t i = plan->nr_steps; i--;)
		step_print_undo(&plan->steps[i]);
	step_print_undo(&instance);
	if (fflush(stdout))
		die("cannot write: %m");
	return 0;
}
