// SPDX-License-Identifier: GPL-2.0
/* Binds fields, those of one event and those that all have; and modifiers. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "../core/field.h"
#include "bind.h"

/* An event's own field of such a name is hidden. */
static const struct hist_field reserved_fields[] = {
	{ "common_timestamp", HIST_TYPE_U64, HIST_FROM_CLOCK },
	{ "common_stacktrace", { "unsigned long[]", HIST_STACK }, HIST_FROM_UNWINDER },
	{ "common_cpu", { "unsigned int", HIST_NUMBER, sizeof(int) }, HIST_FROM_CPU },
	{ "hitcount", HIST_TYPE_U64, HIST_FROM_HITCOUNT },
};

/* These stand only where an event has no field of the name. */
static const struct hist_field task_fields[] = {
	{ "common_comm", HIST_TYPE_COMM, HIST_FROM_COMM },
	{ "common_tgid", { "int", HIST_NUMBER, sizeof(int), true }, HIST_FROM_TGID },
	{ "common_cgroup", HIST_TYPE_U64, HIST_FROM_CGROUP },
	{ "common_user_stack", { "unsigned long[]", HIST_STACK, HIST_USER_STACK_SIZE },
	  HIST_FROM_USER_STACK },
};

static const struct {
	const char *name, *means;
} aliases[] = {
	{ "cpu", "common_cpu" },
	{ "CPU", "common_cpu" },
	{ "stacktrace", "common_stacktrace" },
	{ "STACKTRACE", "common_stacktrace" },
};

static bool find_in(const struct hist_field *fields, size_t count, const char *name,
		    struct hist_field *field)
{
	for (size_t i = 0; i < count; i++) {
		if (!strcmp(fields[i].name, name)) {
			*field = fields[i];
			return true;
		}
	}
	return false;
}

/**
 * hist_find_field - look up a field
 * @pool: gets copies of its name and type, which then outlive the event
 * @site: the event
 * @name: without a modifier
 * @field: the result
 *
 * Return: 0; -ENOENT; or -EOPNOTSUPP if it is neither a number, a string nor a stack.
 */
int hist_find_field(struct hist_pool *pool, struct hist_site *site, const char *name,
		    struct hist_field *field)
{
	int err;

	if (find_in(reserved_fields, ARRAY_SIZE(reserved_fields), name, field))
		return 0;
	err = hist_named_field(pool, site, name, field);
	/* A field without a size is for filters only. */
	if (err != -ENOENT && !field->type.size)
		err = -ENOENT;
	if (!err) {
		field->type.size = min_t(unsigned int, field->type.size, HIST_MAX_STRING);
		field->name = hist_pool_printf(pool, "%s", field->name);
		field->type.name = hist_pool_printf(pool, "%s", field->type.name);
	}
	if (err != -ENOENT)
		return err;
	for (unsigned int i = 0; i < ARRAY_SIZE(aliases); i++) {
		if (!strcmp(aliases[i].name, name))
			return hist_find_field(pool, site, aliases[i].means, field);
	}
	return find_in(task_fields, ARRAY_SIZE(task_fields), name, field) ? 0 : -ENOENT;
}

static int read_width(struct hist_binder *binder, struct hist_term *term, const char *text)
{
	text += strlen("bucket");
	text += *text == 's';
	if (*text == '=' && !kstrtoull(++text, 0, &term->width) && term->width)
		return 0;
	return hist_refuse(binder->error, text, "Write .buckets=N, with N above zero");
}

/* The checks that need no type. For compatibility they come before the field is sought. */
static int read_modifier(struct hist_binder *binder, struct hist_term *term,
			 const struct hist_node *node, enum hist_place place)
{
	const char *text = node->modifier;
	enum hist_mod mod = text ? hist_modifier_find(text) : HIST_PLAIN;

	if (mod == HIST_NR_MODS)
		return hist_refuse(binder->error, text, "No such modifier");
	if (mod == HIST_EXECNAME && strcmp(node->name, "common_pid"))
		return hist_refuse(binder->error, text, ".execname is for common_pid only");
	if (hist_modifiers[mod].role >= HIST_COMPARES && !(hist_modifiers[mod].places & place))
		return hist_refuse(binder->error, text, "This modifier is for values only");
	term->mod = mod;
	return mod == HIST_BUCKETS ? read_width(binder, term, text) : 0;
}

static int check_modifier(struct hist_binder *binder, struct hist_term *term,
			  const struct hist_node *node, enum hist_place place)
{
	const struct hist_modifier *modifier = &hist_modifiers[term->mod];
	bool is_field = term->kind == HIST_FIELD;

	if (!(modifier->places & place))
		return hist_refuse(binder->error, node->text, "This modifier is for keys");
	if (term->mod == HIST_STACKTRACE &&
	    (term->type.class != HIST_STACK || !hist_in_record(&term->field)))
		return hist_refuse(binder->error, node->text,
				   ".stacktrace is for a synthetic event's stack field");
	if (term->mod == HIST_USECS && !(is_field && term->field.origin == HIST_FROM_CLOCK))
		return hist_refuse(binder->error, node->modifier,
				   ".usecs is for common_timestamp only; divide by 1000");
	if (modifier->role != HIST_SHOWS && term->type.class != HIST_NUMBER)
		return hist_refuse(binder->error, node->text, "This modifier needs a number");
	return 0;
}

/**
 * hist_bind_modifier - give a variable's term the modifier that is written
 * @binder: the state
 * @term: has its type
 * @node: what @term was made from
 * @place: where it stands
 *
 * Return: 0 or -EINVAL.
 */
int hist_bind_modifier(struct hist_binder *binder, struct hist_term *term,
		       const struct hist_node *node, enum hist_place place)
{
	int err = read_modifier(binder, term, node, place) ?:
		  check_modifier(binder, term, node, place);

	term->field.type = term->type;
	term->type.is_signed &= term->mod != HIST_LOG2;
	return err;
}

static void apply_modifier(struct hist_binder *binder, struct hist_term *term,
			   enum hist_place place)
{
	if (term->mod == HIST_STACKTRACE)
		term->mod = HIST_PLAIN;
	if (term->mod == HIST_LOG2)
		term->type.is_signed = false;
	if (term->mod == HIST_EXECNAME && place == HIST_AS_VAR) {
		term->field.origin = HIST_FROM_COMM;
		term->type = (struct hist_type)HIST_TYPE_COMM;
	}
	term->usecs = term->mod == HIST_USECS;
	binder->spec->usecs |= term->usecs;
	binder->spec->timed |= term->field.origin == HIST_FROM_CLOCK;
}

/**
 * hist_bind_field - bind a field of the trigger's own event, with its modifier
 * @binder: the state
 * @node: the field
 * @place: where it stands
 *
 * Return: its term, or an ERR_PTR().
 */
struct hist_term *hist_bind_field(struct hist_binder *binder, const struct hist_node *node,
				  enum hist_place place)
{
	struct hist_term *term = hist_new_term(binder, HIST_FIELD);
	int err;

	if (IS_ERR(term))
		return term;
	err = read_modifier(binder, term, node, place);
	if (err)
		return ERR_PTR(err);
	err = hist_find_field(&binder->spec->pool, binder->site, node->name, &term->field);
	if (err == -ENOENT)
		return hist_refuse_term(binder, node->name,
					"The event has no such field; see its format file");
	/* Compatibility: the errno */
	if (err)
		return ERR_PTR(hist_fail(binder->error, -ENOMEM, node->name,
					 "Not a string, nor a number of 1, 2, 4 or 8 bytes"));
	term->type = term->field.type;
	err = check_modifier(binder, term, node, place);
	if (err)
		return ERR_PTR(err);
	apply_modifier(binder, term, place);
	return term;
}
