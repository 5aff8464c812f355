// SPDX-License-Identifier: GPL-2.0
/* Looks up the names in a filter. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "../core/env.h"
#include "operand.h"

/* These stand where an event has no field of the name. */
static const struct {
	const char *name;
	enum hist_operand_kind kind;
} generic[] = {
	{ "cpu", HIST_OPERAND_CPU },
	{ "CPU", HIST_OPERAND_CPU },
	{ "common_cpu", HIST_OPERAND_CPU },
	{ "comm", HIST_OPERAND_COMM },
	{ "COMM", HIST_OPERAND_COMM },
	{ "common_comm", HIST_OPERAND_COMM },
	{ "stacktrace", HIST_OPERAND_STACK },
	{ "STACKTRACE", HIST_OPERAND_STACK },
};

static bool find_generic(const char *name, struct hist_operand *operand)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(generic); i++) {
		if (strcmp(generic[i].name, name))
			continue;
		*operand = (struct hist_operand){ generic[i].kind };
		if (operand->kind == HIST_OPERAND_CPU) {
			operand->size = sizeof(int);
			operand->is_signed = true;
		}
		return true;
	}
	return false;
}

static enum hist_operand_kind kind_of(const struct hist_field *field)
{
	const char *type = field->type.name;

	if (field->type.class == HIST_STRING)
		return field->origin == HIST_FROM_RECORD ? HIST_OPERAND_ARRAY :
							   HIST_OPERAND_LOCATED;
	if (field->type.class == HIST_STACK)
		return HIST_OPERAND_STACK;
	if (!strcmp(type, "char *") || !strcmp(type, "const char *"))
		return HIST_OPERAND_POINTER;
	if (strstr(type, "__data_loc") && strstr(type, "cpumask_t"))
		return HIST_OPERAND_CPUMASK;
	return HIST_OPERAND_NUMBER;
}

/**
 * hist_operand_find - look up a name in a filter
 * @site: the event
 * @name: the name
 * @operand: the result
 *
 * Return: whether there is such a field.
 */
bool hist_operand_find(struct hist_site *site, const char *name, struct hist_operand *operand)
{
	struct hist_field field = { .type.name = "" };
	int err = hist_site_field(site, name, &field);

	if (err == -ENOENT)
		return find_generic(name, operand);
	*operand = (struct hist_operand){
		.kind = kind_of(&field),
		.offset = field.offset,
		.size = field.origin == HIST_FROM_RECORD ? field.type.size : sizeof(u32),
		.base = field.origin == HIST_FROM_RELATIVE ? field.offset + sizeof(u32) : 0,
		.is_signed = field.type.is_signed,
	};
	if (err)
		operand->size = 0;
	return true;
}
