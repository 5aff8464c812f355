// SPDX-License-Identifier: GPL-2.0
/* enable_hist and disable_hist. The core parses and prints them. */
#include "glue.h"

static void flip(struct event_trigger_data *data, struct trace_buffer *buffer, void *record,
		 struct ring_buffer_event *event)
{
	const struct enable_trigger_data *wish = data->private_data;
	struct event_trigger_data *other;

	list_for_each_entry_rcu(other, &wish->file->triggers, list) {
		if (hist_is_trigger(other) && !(READ_ONCE(other->flags) & HIST_TRIGGER_UNREADY))
			WRITE_ONCE(other->paused, !wish->enable);
	}
}

/**
 * hist_switches_remove - remove the enable_hist and disable_hist triggers of an event
 * @file: the event
 */
void hist_switches_remove(struct trace_event_file *file)
{
	struct event_trigger_data *data, *next;

	list_for_each_entry_safe(data, next, &file->triggers, list) {
		if (data->cmd_ops->trigger != flip)
			continue;
		list_del_rcu(&data->list);
		trace_event_trigger_enable_disable(file, 0);
		update_cond_flag(file);
		event_enable_trigger_free(data);
	}
}

#define SWITCH(word) {						\
	.name = word,						\
	.trigger_type = ETT_HIST_ENABLE,			\
	.trigger = flip,					\
	.unreg_all = hist_switches_remove,			\
	.count_func = event_trigger_count,			\
	.set_filter = set_trigger_filter,			\
	.init = event_trigger_init,				\
	.free = event_enable_trigger_free,			\
	.parse = event_enable_trigger_parse,			\
	.print = event_enable_trigger_print,			\
	.reg = event_enable_register_trigger,			\
	.unreg = event_enable_unregister_trigger,		\
}

static struct event_command switches[] = { SWITCH(ENABLE_HIST_STR), SWITCH(DISABLE_HIST_STR) };

__init int register_trigger_hist_enable_disable_cmds(void)
{
	return register_event_command(&switches[0]) ?: register_event_command(&switches[1]);
}
