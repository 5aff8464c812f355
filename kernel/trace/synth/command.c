// SPDX-License-Identifier: GPL-2.0
/* The synthetic_events file, and the "s:" lines of dynamic_events. */
#include <linux/security.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "event.h"
#include "format.h"

#define SYNTH_FILE	"synthetic_events"

static int synth_dyn_create(const char *text)
{
	text = skip_spaces(text);
	if (!*text)
		return 0;
	return str_has_prefix(text, "s:") ? synth_define(text, true, NULL) : -ECANCELED;
}

static int synth_dyn_show(struct seq_file *m, struct dyn_event *dyn)
{
	seq_puts(m, "s:" SYNTH_SYSTEM "/");
	synth_show_definition(m, synth_event_of(dyn)->def);
	return 0;
}

/* A truncation asks this of each event before it removes any. */
static bool synth_dyn_is_busy(struct dyn_event *dyn)
{
	struct synth_event *event = synth_event_of(dyn);

	return event->holders || rcu_access_pointer(event->tracepoint.funcs);
}

static int synth_dyn_free(struct dyn_event *dyn)
{
	return synth_unregister(synth_event_of(dyn));
}

/* The name decides. Any fields that follow it are not compared. */
static bool synth_dyn_match(const char *system, const char *name, int argc, const char **argv,
			    struct dyn_event *dyn)
{
	if (system && strcmp(system, SYNTH_SYSTEM))
		return false;
	return !strcmp(name, synth_event_of(dyn)->def->name);
}

static struct dyn_event_operations synth_dyn_ops = {
	.create		= synth_dyn_create,
	.show		= synth_dyn_show,
	.is_busy	= synth_dyn_is_busy,
	.free		= synth_dyn_free,
	.match		= synth_dyn_match,
};

static int synth_define_named(struct synth_command *cmd, struct module *owner)
{
	struct synth_def *def;
	int err;

	guard(mutex)(&event_mutex);
	if (synth_find(cmd->name)) {
		synth_blame(cmd, SYNTH_ERR_EXISTS, cmd->name);
		return -EEXIST;
	}
	err = synth_parse_fields(cmd, &def);
	if (err)
		return err;
	err = synth_register(def, &synth_dyn_ops, owner);
	if (err)
		kfree(def);
	return err;
}

/**
 * synth_define - make an event from the text of its definition
 * @text: the definition, with no white space before it
 * @prefixed: @text starts with "s:"
 * @owner: the module that asks, or NULL
 *
 * Return: 0 or a negative errno. A mistake in @text also goes to error_log.
 */
int synth_define(const char *text, bool prefixed, struct module *owner)
{
	struct synth_command cmd;
	int err;

	err = synth_parse_name(&cmd, text, prefixed) ?: synth_define_named(&cmd, owner);
	if (cmd.error)
		tracing_log_err(NULL, SYNTH_FILE, text, synth_error_text, cmd.error, cmd.column);
	return err;
}

/**
 * synth_undefine - remove an event by its name
 * @name: the name
 *
 * Return: 0, -ENOENT or -EBUSY.
 */
int synth_undefine(struct synth_word name)
{
	struct synth_event *event;
	bool from_module;
	int err;

	guard(mutex)(&event_mutex);
	event = synth_find(name);
	if (!event)
		return -ENOENT;
	from_module = event->owner;
	err = synth_unregister(event);

	/* As when a module goes: the next event to get this id would print its records. */
	if (!err && from_module)
		tracing_reset_all_online_cpus();
	return err;
}

static int synth_file_command(const char *text)
{
	text = skip_spaces(text);
	if (*text == '!')
		return synth_undefine(synth_first_word(text + 1));
	return *text ? synth_define(text, false, NULL) : 0;
}

static ssize_t synth_file_write(struct file *file, const char __user *text, size_t size,
				loff_t *pos)
{
	return trace_parse_run_command(file, text, size, pos, synth_file_command);
}

static int synth_file_show(struct seq_file *m, void *item)
{
	struct dyn_event *dyn = item;

	if (dyn->ops == &synth_dyn_ops)
		synth_show_definition(m, synth_event_of(dyn)->def);
	return 0;
}

static int synth_file_open(struct inode *inode, struct file *file)
{
	static const struct seq_operations lines = {
		.show	= synth_file_show,
		.start	= dyn_event_seq_start,
		.stop	= dyn_event_seq_stop,
		.next	= dyn_event_seq_next,
	};
	bool truncate = file->f_flags & O_TRUNC && file->f_mode & FMODE_WRITE;
	int err = security_locked_down(LOCKDOWN_TRACEFS);

	if (!err && truncate)
		err = dyn_events_release_all(&synth_dyn_ops);
	return err ?: seq_open(file, &lines);
}

static const struct file_operations synth_file_ops = {
	.open		= synth_file_open,
	.release	= seq_release,
	.read		= seq_read,
	.write		= synth_file_write,
	.llseek		= seq_lseek,
};

static int __init synth_add_prefix(void)
{
	return dyn_event_register(&synth_dyn_ops);
}
core_initcall(synth_add_prefix);

static int __init synth_add_file(void)
{
	if (!tracing_init_dentry())
		trace_create_file(SYNTH_FILE, TRACE_MODE_WRITE, NULL, NULL, &synth_file_ops);
	return 0;
}
fs_initcall(synth_add_file);
