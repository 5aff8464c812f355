// SPDX-License-Identifier: GPL-2.0
/* The file trigger. Each write is one command, whose first word tells its kind. */
#include <linux/seq_file.h>
#include <linux/string.h>

#include "log.h"
#include "site.h"
#include "switch.h"
#include "trigger_file.h"

static const struct command {
	const char *word;
	int (*run)(struct hist_site *site, bool remove, struct hist_error *error);
} commands[] = {
	{ "disable_event", hist_switch_command },
	{ "enable_event", hist_switch_command },
	{ "disable_hist", hist_switch_command },
	{ "enable_hist", hist_switch_command },
	{ "hist", hist_command },
};

void hist_triggers_show(struct seq_file *m, const struct hist_where *place)
{
	struct hist_trigger *trigger = hist_first_on(place->site);
	bool any = hist_switches_show(m, place->site) || trigger;

	for (; trigger; trigger = hist_next_on(trigger))
		hist_print_trigger(m, hist_spec_of(trigger), trigger->filter,
				   hist_site_paused(trigger));
	if (any)
		return;
	seq_puts(m, "# Available triggers:\n#");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		seq_printf(m, " %s", commands[i].word);
	seq_putc(m, '\n');
}

static int run_command(struct hist_site *site, const char *word, bool remove,
		       struct hist_error *error)
{
	if (site->unheard) {
		error->why = &site->unheard;
		return -EOPNOTSUPP;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(commands[i].word, word))
			return commands[i].run(site, remove, error);
	}
	return hist_refuse(error, NULL,
			   "This file takes hist, enable_* and disable_*; tracefs has the others");
}

int hist_triggers_write(const struct hist_where *place, char *text, size_t size)
{
	char *rest = strim(text), *word = strsep(&rest, ": \t");
	struct hist_site *site = place->site;
	struct hist_error error = {};
	struct hist_pool pool = {};
	bool remove = *word == '!';
	int err;

	/* Compatibility: a blank line is refused too, but is no mistake to log. */
	if (size > HIST_MAX_COMMAND || (!*word && !rest))
		return -EINVAL;
	word += remove;
	error.command = hist_pool_printf(&pool, "%s:%s", word, rest ? skip_spaces(rest) : "");
	if (pool.failed)
		return -ENOMEM;
	hist_log_forget_refusal(site);
	site->starved = false;
	err = run_command(site, word, remove, &error);
	if (err && site->starved)
		err = hist_fail(&error, -ENOMEM, NULL, "There is not enough memory");
	if (err && error.why)
		hist_log_refusal(site, &error);
	hist_pool_free(&pool);
	return err;
}

int hist_triggers_truncate(const struct hist_where *place)
{
	hist_switches_remove_all(place->site);
	hist_remove_all(place->site);
	return 0;
}
