// SPDX-License-Identifier: GPL-2.0
/*
 * How kernel code and boot-time tracing define a synthetic event. The calls
 * collect the text of a definition, which then goes the way of any other.
 */
#include <linux/export.h>
#include <linux/slab.h>
#include <linux/stdarg.h>

#include "event.h"

static int synth_cmd_run(struct dynevent_cmd *cmd)
{
	if (seq_buf_has_overflowed(&cmd->seq))
		return -E2BIG;
	return synth_define(skip_spaces(seq_buf_str(&cmd->seq)), false, cmd->private_data);
}

/**
 * synth_event_cmd_init - prepare to build a definition
 * @cmd: the definition
 * @buf: room for its text
 * @maxlen: the size of @buf
 *
 * Go on with synth_event_gen_cmd_start() or synth_event_gen_cmd_array_start(),
 * add any more fields, and make the event with synth_event_gen_cmd_end().
 */
void synth_event_cmd_init(struct dynevent_cmd *cmd, char *buf, int maxlen)
{
	dynevent_cmd_init(cmd, buf, maxlen, DYNEVENT_TYPE_SYNTH, synth_cmd_run);
}
EXPORT_SYMBOL_GPL(synth_event_cmd_init);

static int synth_cmd_name(struct dynevent_cmd *cmd, const char *name, struct module *owner)
{
	if (cmd->type != DYNEVENT_TYPE_SYNTH || !name)
		return -EINVAL;
	cmd->private_data = owner;
	cmd->event_name = name;
	return seq_buf_printf(&cmd->seq, "%s", name) ? -E2BIG : 0;
}

static int synth_cmd_field(struct dynevent_cmd *cmd, const char *type, const char *name)
{
	if (cmd->type != DYNEVENT_TYPE_SYNTH)
		return -EINVAL;
	if (seq_buf_printf(&cmd->seq, " %s%s%s;", type, *name ? " " : "", name))
		return -E2BIG;
	return ++cmd->n_fields <= SYNTH_MAX_FIELDS ? 0 : -EINVAL;
}

/**
 * synth_event_add_field - add a field to a definition
 * @cmd: the definition
 * @type: such as "u64" or "char[16]"
 * @name: the field's name
 *
 * Return: 0, -EINVAL for an unknown type or one field too many, or -E2BIG if
 * the text has no room. Names and brackets are checked when the event is made.
 */
int synth_event_add_field(struct dynevent_cmd *cmd, const char *type, const char *name)
{
	if (!type || !name || !(synth_is_number_type(type) || strchr(type, '[')))
		return -EINVAL;
	return synth_cmd_field(cmd, type, name);
}
EXPORT_SYMBOL_GPL(synth_event_add_field);

/**
 * synth_event_add_field_str - add a field that is given as text
 * @cmd: the definition
 * @type_name: such as "u64 lat"; checked when the event is made
 *
 * Return: as synth_event_add_field().
 */
int synth_event_add_field_str(struct dynevent_cmd *cmd, const char *type_name)
{
	return type_name ? synth_cmd_field(cmd, type_name, "") : -EINVAL;
}
EXPORT_SYMBOL_GPL(synth_event_add_field_str);

/**
 * synth_event_add_fields - add an array of fields to a definition
 * @cmd: the definition
 * @fields: their types and names
 * @n_fields: how many
 *
 * Return: as synth_event_add_field(), for the first that fails.
 */
int synth_event_add_fields(struct dynevent_cmd *cmd, struct synth_field_desc *fields,
			   unsigned int n_fields)
{
	int err = 0;

	for (; n_fields && !err; n_fields--, fields++)
		err = synth_event_add_field(cmd, fields->type, fields->name);
	return err;
}
EXPORT_SYMBOL_GPL(synth_event_add_fields);

/**
 * __synth_event_gen_cmd_start - name the event, and add fields from arguments
 * @cmd: the definition, fresh from synth_event_cmd_init()
 * @name: the event's name
 * @mod: the module to pin while the event is enabled, or NULL
 * @...: a type and a name for each field, then the NULL that
 *	synth_event_gen_cmd_start() adds
 *
 * Return: as synth_event_add_field().
 */
int __synth_event_gen_cmd_start(struct dynevent_cmd *cmd, const char *name, struct module *mod,
				...)
{
	int err = synth_cmd_name(cmd, name, mod);
	struct synth_field_desc field;
	va_list list;

	va_start(list, mod);
	while (!err) {
		field.type = va_arg(list, const char *);
		field.name = field.type ? va_arg(list, const char *) : NULL;
		if (!field.name)
			break;
		err = synth_event_add_fields(cmd, &field, 1);
	}
	va_end(list);
	return err;
}
EXPORT_SYMBOL_GPL(__synth_event_gen_cmd_start);

/**
 * synth_event_gen_cmd_array_start - name the event, and add an array of fields
 * @cmd: the definition, fresh from synth_event_cmd_init()
 * @name: the event's name
 * @mod: the module to pin while the event is enabled, or NULL
 * @fields: their types and names
 * @n_fields: how many
 *
 * Return: as synth_event_add_field().
 */
int synth_event_gen_cmd_array_start(struct dynevent_cmd *cmd, const char *name, struct module *mod,
				    struct synth_field_desc *fields, unsigned int n_fields)
{
	if (n_fields > SYNTH_MAX_FIELDS)
		return -EINVAL;
	return synth_cmd_name(cmd, name, mod) ?: synth_event_add_fields(cmd, fields, n_fields);
}
EXPORT_SYMBOL_GPL(synth_event_gen_cmd_array_start);

/**
 * synth_event_create - make an event in one call
 * @name: its name
 * @fields: their types and names
 * @n_fields: how many
 * @mod: the module to pin while the event is enabled, or NULL. It must call
 *	synth_event_delete() before it goes.
 *
 * Return: 0, or a negative errno; -EEXIST if the name is taken.
 */
int synth_event_create(const char *name, struct synth_field_desc *fields, unsigned int n_fields,
		       struct module *mod)
{
	char *text __free(kfree) = kmalloc(MAX_DYNEVENT_CMD_LEN, GFP_KERNEL);
	struct dynevent_cmd cmd;

	if (!text)
		return -ENOMEM;
	synth_event_cmd_init(&cmd, text, MAX_DYNEVENT_CMD_LEN);
	return synth_event_gen_cmd_array_start(&cmd, name, mod, fields, n_fields) ?:
	       synth_event_gen_cmd_end(&cmd);
}
EXPORT_SYMBOL_GPL(synth_event_create);

/**
 * synth_event_delete - remove an event
 * @name: its name
 *
 * Return: 0, -ENOENT, or -EBUSY while the event is enabled or in use.
 */
int synth_event_delete(const char *name)
{
	return synth_undefine((struct synth_word){ name, strlen(name) });
}
EXPORT_SYMBOL_GPL(synth_event_delete);
