// SPDX-License-Identifier: GPL-2.0
/* The text by which a trigger is read back. Programs parse it, so it is stock's. */
#include <linux/kernel.h>

#include "spec.h"

static const char *operand_text(struct hist_pool *pool, const struct hist_term *term,
				const struct hist_node *node)
{
	if (term->kind != HIST_OPERATION)
		return term->text;
	if (node->bracketed)
		return hist_pool_printf(pool, "(%s)", term->text);
	/* Compatibility: an inner expression shows its unit. */
	return term->usecs ? hist_pool_printf(pool, "%s.usecs", term->text) : term->text;
}

static const char *operation_text(struct hist_pool *pool, const struct hist_term *term,
				  const struct hist_node *node)
{
	if (!term->left)
		return hist_pool_printf(pool, "-(%s)", term->right->text);
	return hist_pool_printf(pool, "%s%c%s", operand_text(pool, term->left, node->left),
				term->sign, operand_text(pool, term->right, node->right));
}

static const char *call_text(struct hist_pool *pool, const struct hist_term *term,
			     const struct hist_node *node)
{
	const char *list = "";

	for (unsigned int i = 0; i < term->nr_args; i++)
		list = hist_pool_printf(pool, "%s%s%s", list, i ? "," : "", term->args[i]->text);
	return hist_pool_printf(pool, "%s(%s)", node->name, list);
}

static const char *with_modifier(struct hist_pool *pool, const char *text, enum hist_mod mod,
				 u64 width)
{
	if (mod == HIST_BUCKETS)
		return hist_pool_printf(pool, "%s.buckets=%llu", text, width);
	return mod ? hist_pool_printf(pool, "%s.%s", text, hist_modifiers[mod].name) : text;
}

/**
 * hist_describe_term - give a term its name and its text
 * @pool: owns them
 * @term: is bound, and its operands are described
 * @node: what it was made from
 * @place: where it stands
 */
void hist_describe_term(struct hist_pool *pool, struct hist_term *term,
			const struct hist_node *node, enum hist_place place)
{
	enum hist_mod mod = term->mod;
	const char *text;

	if (term->kind == HIST_CONSTANT) {
		text = hist_pool_printf(pool, "%llu", term->number);
		term->name = node->kind == HIST_NODE_OPERATOR ? text : "";
	} else if (term->kind == HIST_OPERATION) {
		text = operation_text(pool, term, node);
		term->name = text;
	} else if (term->kind == HIST_CALL) {
		text = call_text(pool, term, node);
		term->name = text;
	} else if (term->kind == HIST_FIELD) {
		text = term->field.name;
		/* Compatibility: rows call the CPU as it was written. */
		term->name = term->field.origin == HIST_FROM_CPU ? node->name : text;
		if (place == HIST_AS_OPERAND)
			text = term->name;
	} else if (node->system) {
		text = hist_pool_printf(pool, "%s.%s.$%s", node->system, node->event, node->name);
		term->name = text;
	} else {
		text = hist_pool_printf(pool, "$%s", node->name);
		term->name = node->name;
	}
	/* Compatibility: an alias shows its unit. */
	if (node->kind == HIST_NODE_VAR && place == HIST_AS_VAR && term->usecs)
		mod = HIST_USECS;
	term->text = with_modifier(pool, text, mod, term->width);
}

/* Text that grows. A pass with no room measures it. */
struct line {
	char *text;
	size_t size, length;
};

static __printf(2, 3) void add(struct line *line, const char *format, ...)
{
	size_t at = min(line->length, line->size);
	va_list args;

	va_start(args, format);
	line->length += vsnprintf(line->text + at, line->size - at, format, args);
	va_end(args);
}

static const char *make_line(struct hist_pool *pool, const struct hist_spec *spec,
			     void (*write)(struct line *, const struct hist_spec *))
{
	char none;
	struct line line = { &none };

	write(&line, spec);
	line = (struct line){ hist_pool_alloc(pool, line.length + 1), line.length + 1 };
	if (!line.text)
		return "";
	write(&line, spec);
	return line.text;
}

static void add_key_list(struct line *line, const struct hist_term *const *keys, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		const struct hist_term *key = keys[i];

		add(line, "%s", i ? "," : "");
		if (key->type.class != HIST_STACK || key->kind != HIST_FIELD)
			add(line, "%s", key->text);
		else
			add(line, "%s%s", key->name,
			    hist_in_record(&key->field) ? ".stacktrace" : "");
	}
}

static void add_keys(struct line *line, const struct hist_spec *spec)
{
	unsigned int pair_keys = spec->syntax.nr_pair_keys;

	add(line, "keys=");
	add_key_list(line, spec->pair_keys, pair_keys);
	add(line, "%s", pair_keys ? ":by(" : "");
	add_key_list(line, spec->keys, spec->syntax.nr_keys);
	add(line, "%s", pair_keys ? ")" : "");
}

static void add_guards(struct line *line, const struct hist_spec *spec)
{
	for (unsigned int i = 0; i < spec->syntax.nr_guards; i++)
		add(line, ":%s%s)", hist_guard_words[spec->syntax.guards[i].wants_zero],
		    spec->guards[i]->text);
}

static void add_keys_and_guards(struct line *line, const struct hist_spec *spec)
{
	add_keys(line, spec);
	add_guards(line, spec);
}

static void add_first(struct line *line, const struct hist_spec *spec)
{
	const char *before = ":first(";

	for (unsigned int i = 0; i < spec->syntax.nr_vars; i++) {
		if (!(spec->syntax.from_first & 1U << i))
			continue;
		add(line, "%s$%s", before, spec->vars[i].name);
		before = ",";
	}
	add(line, "%s", spec->syntax.from_first ? ")" : "");
}

static void add_sort(struct line *line, const struct hist_sort *sort)
{
	const struct hist_term *term = sort->term;

	if (!term)
		add(line, "hitcount");
	else if (hist_modifiers[term->mod].role == HIST_SUMMARIZES)
		add(line, "%s.%s", term->name, hist_modifiers[term->mod].name);
	else
		add(line, "%s", term->text);
	if (sort->descending)
		add(line, ".descending");
}

static void add_action(struct line *line, const struct hist_action_syntax *action)
{
	bool named = action->target && action->target != action->verb;

	add(line, ":%s(%s).%s(%s", hist_handler_names[action->handler], action->subject,
	    action->verb, named ? action->target : "");
	for (unsigned int i = 0; i < action->nr_params; i++)
		add(line, "%s%s", i || named ? "," : "", action->params[i]->text);
	add(line, ")");
}

static void add_all(struct line *line, const struct hist_spec *spec)
{
	const struct hist_syntax *syntax = &spec->syntax;

	add(line, HIST_PREFIX);
	if (syntax->name)
		add(line, "name=%s:", syntax->name);
	add_keys(line, spec);
	add(line, ":vals=%s", syntax->no_hitcount ? "" : "hitcount");
	for (unsigned int i = 0; i < syntax->nr_values; i++)
		add(line, "%s%s", i || !syntax->no_hitcount ? "," : "", spec->values[i]->text);
	for (unsigned int i = 0; i < syntax->nr_vars; i++)
		add(line, "%c%s=%s", i ? ',' : ':', spec->vars[i].name, spec->vars[i].term->text);
	for (unsigned int i = 0; i < spec->nr_sorts; i++) {
		add(line, "%s", i ? "," : ":sort=");
		add_sort(line, &spec->sorts[i]);
	}
	add(line, ":size=%u", syntax->rows);
	if (spec->timed)
		add(line, ":clock=%s", syntax->clock);
	if (syntax->no_hitcount)
		add(line, ":nohitcount");
	if (syntax->other)
		add(line, ":other");
	if (syntax->nest)
		add(line, ":nest");
	add_first(line, spec);
	if (syntax->no_rows)
		add(line, ":norows");
	if (syntax->most_rows)
		add(line, ":grow(%u)", syntax->most_rows);
	add_guards(line, spec);
	if (spec->nonnegative)
		add(line, ":nonnegative(%s)", spec->nonnegative->text);
	for (unsigned int i = 0; i < syntax->nr_actions; i++)
		add_action(line, syntax->actions[i]);
}

/**
 * hist_describe_keys - the keys= clause of a histogram, followed by its guards
 * @pool: owns the result
 * @spec: the histogram
 *
 * Return: the clauses.
 */
const char *hist_describe_keys(struct hist_pool *pool, const struct hist_spec *spec)
{
	return make_line(pool, spec, add_keys_and_guards);
}

/**
 * hist_describe - give a spec its text
 * @spec: is bound
 */
void hist_describe(struct hist_spec *spec)
{
	spec->text = make_line(&spec->pool, spec, add_all);
}
