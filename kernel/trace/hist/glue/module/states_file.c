// SPDX-License-Identifier: GPL-2.0
/* The file hist_states and the event task_time. The event is held while threads are followed. */
#include "../common/states.h"
#include "../standalone/log.h"
#include "../standalone/task_time.h"
#include "instance_files.h"
#include "own_events.h"

struct hist_own_event hist_task_time_event = {
	HIST_TASK_TIME_NAME, hist_task_time_fields, HIST_TASK_TIME_FIELDS,
	.print_format = HIST_TASK_TIME_FORMAT,
};

void hist_states_fire(struct hist_site *site, const struct task_struct *task,
		      const struct hist_stretch *stretch)
{
	struct hist_record_header *record = hist_task_time_record(task->pid, task->comm, stretch);

	if (unlikely(!record)) {
		hist_states_lose(site);
		return;
	}
	hist_own_fire_at(site->home, record, 0, _RET_IP_);
	hist_scratch_return(record);
}

void hist_states_lose(struct hist_site *site)
{
	hist_site_lose(site, HIST_TOO_DEEP, 1);
}

static struct hist_site *find_site(const struct hist_where *place)
{
	return hist_site_look_up(place->instance, HIST_OWN_SYSTEM, HIST_TASK_TIME_NAME);
}

static int carry_out(const struct hist_where *place, const struct hist_states_request *request)
{
	struct hist_site *site = find_site(place);
	int err;

	if (IS_ERR(site))
		return PTR_ERR(site);
	site->holds -= hist_states_are_on(site);
	err = hist_states_command(site, request);
	site->holds += hist_states_are_on(site);
	return err;
}

/* A site that cannot be made is not in use, and so is shown as stopped. */
void hist_states_file_show(struct seq_file *m, const struct hist_where *place)
{
	hist_states_show(m, find_site(place));
}

int hist_states_file_write(const struct hist_where *place, char *text, size_t size)
{
	struct hist_states_request request;
	int err = hist_states_parse(text, &request);

	if (!err)
		return carry_out(place, &request);
	hist_log(place->instance, "hist_states", HIST_STATES_USAGE, skip_spaces(text), 0);
	return err;
}

int hist_states_file_truncate(const struct hist_where *place)
{
	int err = carry_out(place, &(struct hist_states_request){ HIST_STATES_STOP });

	return err == -ENOMEM ? 0 : err;
}
