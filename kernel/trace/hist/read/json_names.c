// SPDX-License-Identifier: GPL-2.0
/* Works out the names of a row's members in JSON, once for all rows of a read. */
#include <linux/string.h>

#include "json_names.h"

static const char *without_dollar(const char *text)
{
	return text + (*text == '$');
}

/* In the text, a constant has no name. */
static const char *name_of(const struct hist_term *term)
{
	return without_dollar(*term->name ? term->name : term->text);
}

/* A key's second use of a field goes by its whole text. */
static const char *key_text(const struct hist_spec *spec, unsigned int index)
{
	const char *name = name_of(spec->keys[index]);

	for (unsigned int i = 0; i < index; i++) {
		if (!strcmp(name_of(spec->keys[i]), name))
			return without_dollar(spec->keys[index]->text);
	}
	return name;
}

static struct hist_json_name key_name(const struct hist_spec *spec, unsigned int index)
{
	struct hist_json_name name = { key_text(spec, index) };

	for (unsigned int i = 0; i < index; i++) {
		const struct hist_term *key = spec->keys[i];

		/* The member with a label has the whole text of its key as its name. */
		name.namesakes += !strcmp(key_text(spec, i), name.text) ||
				  (hist_has_label(key) &&
				   !strcmp(without_dollar(key->text), name.text));
	}
	return name;
}

static bool called_alike(const struct hist_term *a, const struct hist_term *b)
{
	return !strcmp(name_of(a), name_of(b)) &&
	       !strcmp(hist_statistic_name(a), hist_statistic_name(b));
}

/* As in vals=size,size.hex; but a variable may have the name of a field and another value. */
static bool repeats_value(const struct hist_spec *spec, unsigned int index)
{
	const struct hist_term *value = spec->values[index];

	for (unsigned int i = 0; i < index; i++) {
		const struct hist_term *other = spec->values[i];

		if (other->kind == value->kind && other->source == value->source &&
		    other->var == value->var && other->usecs == value->usecs &&
		    called_alike(other, value))
			return true;
	}
	return false;
}

static struct hist_json_name value_name(const struct hist_spec *spec, unsigned int index)
{
	const struct hist_term *value = spec->values[index];
	struct hist_json_name name = { name_of(value) };

	for (unsigned int i = 0; i < index; i++)
		name.namesakes += called_alike(spec->values[i], value) && !repeats_value(spec, i);
	return name;
}

static bool repeats_param(const struct hist_action_syntax *action, unsigned int index)
{
	for (unsigned int i = 0; i < index; i++) {
		if (!strcmp(action->params[i]->text, action->params[index]->text))
			return true;
	}
	return false;
}

/**
 * hist_json_find_names - name the members of a histogram's rows
 * @names: all zeroes; gets the names, whose texts belong to @spec
 * @spec: the histogram
 */
void hist_json_find_names(struct hist_json_names *names, const struct hist_spec *spec)
{
	const struct hist_action *save = spec->save_action;

	for (unsigned int i = 0; i < spec->syntax.nr_keys; i++)
		names->keys[i] = key_name(spec, i);
	for (unsigned int i = 0; i < spec->syntax.nr_values; i++) {
		if (!repeats_value(spec, i))
			names->values[i] = value_name(spec, i);
	}
	for (unsigned int i = 0; save && i < save->syntax->nr_params; i++)
		names->repeated_params |= (u64)repeats_param(save->syntax, i) << i;
}
